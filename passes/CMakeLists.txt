find_library(STB_LIBRARY stb REQUIRED)

rainbench_library(passes FOLDERS . harness inputs inputs/codecs PUBLIC rainbench_headless rainbench_reference
                  PRIVATE OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)
# Made when configuring, so that they are there for the linter too.
foreach(name triangle.vert fill_colour.frag fill_depth.frag)
  set(shader ${CMAKE_CURRENT_SOURCE_DIR}/harness/shaders/${name})
  execute_process(COMMAND ${GLSLC} --target-env=vulkan1.1 -Werror -mfmt=num ${shader} -o - OUTPUT_VARIABLE words
                  COMMAND_ERROR_IS_FATAL ANY)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "${words}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
endforeach()
target_include_directories(rainbench_passes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_package(spirv_cross_core REQUIRED)
rainbench_library(own FOLDERS own own/spirv PUBLIC rainbench_passes
                  PRIVATE spirv-cross-core ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)
rainbench_tests(passes rainbench_own OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS})
if(BUILD_TESTING)
  target_compile_definitions(passes_tests PRIVATE RAINBENCH_TEST_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/tests/images")
endif()
