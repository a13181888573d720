find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_program(GLSLC glslc REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS */*.comp */*.vert */*.frag)
file(GLOB includes CONFIGURE_DEPENDS */*.glsl)
if(RAINBENCH_SHADER_DEBUG)
  set(shader_flags -g)
endif()
# Adds the module to the variable that `list_name` names. Further arguments go to the compiler.
function(compile_shader shader folder list_name)
  cmake_path(GET shader STEM name)
  set(spirv ${PROJECT_BINARY_DIR}/${folder}/${name}.spv)
  # No -O: drivers optimise for themselves, and it would strip the names and footprints that we read.
  add_custom_command(
    OUTPUT ${spirv}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/${folder}
    COMMAND ${GLSLC} --target-env=vulkan1.1 -Werror ${shader_flags} ${ARGN} -I ${CMAKE_CURRENT_SOURCE_DIR}
            -MD -MF ${spirv}.d -o ${spirv} ${shader}
    DEPENDS ${shader}
    DEPFILE ${spirv}.d
    COMMENT "Compiling ${folder}/${name}"
    VERBATIM)
  set(${list_name} ${${list_name}} ${spirv} PARENT_SCOPE)
endfunction()
foreach(shader ${shaders})
  compile_shader(${shader} shaders binaries)
  # Those of tuning/tunables.cpp.
  if(shader MATCHES "/((blur|lens|splash|sheets)_tuned|splash_blur|streaks_draw)[^/]*$")
    compile_shader(${shader} shaders/shaped shaped -DSHAPED)
  endif()
endforeach()
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DBINARIES=${binaries}" "-DSHAPED=${shaped}" "-DSOURCES=${shaders};${includes}"
          -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=embedded.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${binaries} ${shaped} ${shaders} ${includes} embed.cmake
  VERBATIM)
set_source_files_properties(embedded.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings
                                                    SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB folders CONFIGURE_DEPENDS */*.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
list(FILTER folders EXCLUDE REGEX "/(headless|tests)$")
rainbench_library(kernels FOLDERS ${folders} PUBLIC rainbench_params PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_sources(rainbench_kernels PRIVATE embedded.cpp)
target_include_directories(rainbench_kernels SYSTEM PUBLIC $<BUILD_INTERFACE:${VULKAN_INCLUDE_DIR}>)
target_compile_definitions(rainbench_kernels PUBLIC $<BUILD_INTERFACE:VK_NO_PROTOTYPES>)

# Vulkan has no call that names a VkResult, so the names come from its header.
file(READ ${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h header)
string(REGEX MATCH "enum VkResult {[^}]*" results "${header}")
string(REGEX MATCHALL "VK_[A-Z_]+ = -?[0-9]+," results "${results}")
list(TRANSFORM results REPLACE "(.*) = (.*)," "{\\2,\"\\1\"}")
list(JOIN results "," results)
set_source_files_properties(gpu/api.cpp PROPERTIES COMPILE_DEFINITIONS "RAINBENCH_RESULT_NAMES=${results}")

# Apart, because volk's globals would clash with the loader that a game links.
find_package(spirv_cross_core REQUIRED)
rainbench_library(headless FOLDERS headless PUBLIC rainbench_kernels PRIVATE spirv-cross-core ${SPIRV_TOOLS} ${CMAKE_DL_LIBS})
target_include_directories(rainbench_headless SYSTEM PRIVATE ${VOLK_INCLUDE_DIR})
set_source_files_properties(headless/volk.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(BUILD_TESTING)
  find_package(rapidcheck REQUIRED)
endif()
rainbench_tests(kernels rainbench_headless rapidcheck ${SPIRV_TOOLS})
