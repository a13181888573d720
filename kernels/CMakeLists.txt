# What only the programs use. All else is the library.
set(tool_folders "ceilings|emitter|headless|probes|tests")
set(tool_files gpu/draw.cpp gpu/timestamps.cpp gpu/trace.cpp particles/billboards.cpp)

set(shader_flags "")
if(PROJECT_IS_TOP_LEVEL)
  list(APPEND shader_flags -Werror)
endif()
if(RAINBENCH_SHADER_DEBUG)
  list(APPEND shader_flags -g)
endif()
# Adds the module to the variable that `list_name` names. Further arguments go to the compiler.
function(rainbench_compile_shader shader folder list_name)
  cmake_path(GET shader STEM name)
  set(spirv ${PROJECT_BINARY_DIR}/${folder}/${name}.spv)
  set(${list_name} ${${list_name}} ${spirv} PARENT_SCOPE)
  get_source_file_property(has_rule ${spirv} GENERATED)
  if(has_rule)
    return()
  endif()
  # No -O: drivers optimise for themselves, and it would strip the names and footprints that we read.
  add_custom_command(
    OUTPUT ${spirv}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/${folder}
    COMMAND ${GLSLC} --target-env=vulkan1.1 ${shader_flags} ${ARGN} -I ${CMAKE_CURRENT_SOURCE_DIR}
            -MD -MF ${spirv}.d -o ${spirv} ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader}
    DEPFILE ${spirv}.d
    COMMENT "Compiling ${folder}/${name}"
    VERBATIM)
endfunction()

# rainbench_embed(NAME SHADERS <file>... [SOURCES <file>...]) puts the tables of gpu/shader.h into rainbench_NAME.
function(rainbench_embed name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SHADERS;SOURCES")
  set(binaries "")
  set(shaped "")
  foreach(shader ${arg_SHADERS})
    rainbench_compile_shader(${shader} shaders binaries)
    # Those of tuning/tunables.cpp.
    if(shader MATCHES "/((blur|lens|splash|sheets)_tuned|splash_blur|streaks_draw)[^/]*$")
      rainbench_compile_shader(${shader} shaders/shaped shaped -DSHAPED)
    endif()
  endforeach()
  set(table ${name}_shaders.cpp)
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} "-DBINARIES=${binaries}" "-DSHAPED=${shaped}" "-DSOURCES=${arg_SOURCES}"
            -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${table} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${binaries} ${shaped} ${arg_SOURCES} embed.cmake
    VERBATIM)
  # Its strings are longer than the standard promises.
  set_source_files_properties(${table} PROPERTIES COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(rainbench_${name} PRIVATE ${table})
endfunction()

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.comp */*.vert */*.frag)
set(effects ${shaders})
list(FILTER effects EXCLUDE REGEX "^(${tool_folders})/|/billboards_")
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(FILTER folders EXCLUDE REGEX "^(${tool_folders})$")

# The library and the programs hold these same objects, each with its own table of shaders.
rainbench_library(recording OBJECT FOLDERS ${folders} EXCEPT ${tool_files} PUBLIC rainbench_params)
target_include_directories(rainbench_recording SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR})
target_compile_definitions(rainbench_recording PUBLIC VK_NO_PROTOTYPES)

# Vulkan has no call that names a VkResult, so the names come from its header.
file(READ ${VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h header)
string(REGEX MATCH "enum VkResult {[^}]*" results "${header}")
string(REGEX MATCHALL "VK_[A-Z_]+ = -?[0-9]+," results "${results}")
list(TRANSFORM results REPLACE "(.*) = (.*)," "{\\2,\"\\1\"}")
list(JOIN results "," results)
set_source_files_properties(gpu/api.cpp PROPERTIES COMPILE_DEFINITIONS "RAINBENCH_RESULT_NAMES=${results}")

rainbench_library(kernels FILES $<TARGET_OBJECTS:rainbench_recording> PUBLIC rainbench_params)
rainbench_embed(kernels SHADERS ${effects})
target_include_directories(rainbench_kernels SYSTEM PUBLIC $<BUILD_INTERFACE:${VULKAN_INCLUDE_DIR}>)
target_compile_features(rainbench_kernels PUBLIC cxx_std_20)
set_target_properties(rainbench_recording rainbench_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(rainbench::kernels ALIAS rainbench_kernels)
if(NOT RAINBENCH_PROGRAMS)
  return()
endif()

find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_package(spirv_cross_core REQUIRED)
rainbench_library(headless FOLDERS emitter headless FILES ${tool_files} PUBLIC rainbench_recording rainbench_support
                  PRIVATE spirv-cross-core ${SPIRV_TOOLS} ${CMAKE_DL_LIBS})
file(GLOB includes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.glsl)
rainbench_embed(headless SHADERS ${shaders} SOURCES ${shaders} ${includes})
if(NOT CMAKE_GENERATOR MATCHES Ninja)
  # Other generators would compile a shader for both targets at once.
  add_dependencies(rainbench_headless rainbench_kernels)
endif()
target_include_directories(rainbench_headless SYSTEM PRIVATE ${VOLK_INCLUDE_DIR})
set_source_files_properties(headless/volk.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(BUILD_TESTING)
  find_package(rapidcheck REQUIRED)
endif()
rainbench_tests(kernels rainbench_headless rapidcheck ${SPIRV_TOOLS})
