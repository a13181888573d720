find_library(STB_LIBRARY stb REQUIRED)

rainbench_library(passes FOLDERS . harness inputs inputs/codecs PUBLIC rainbench_headless rainbench_reference
                  PRIVATE OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)

find_package(spirv_cross_core REQUIRED)
rainbench_library(own FOLDERS own own/spirv own/run PUBLIC rainbench_passes
                  PRIVATE spirv-cross-core ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)
set(triangle ${CMAKE_CURRENT_SOURCE_DIR}/own/run/triangle.vert)
# Made when configuring, so that it is there for the linter too.
execute_process(COMMAND ${GLSLC} --target-env=vulkan1.1 -Werror -mfmt=num ${triangle}
                        -o ${CMAKE_CURRENT_BINARY_DIR}/triangle.vert.inc COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${triangle})
target_include_directories(rainbench_own PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
rainbench_tests(passes rainbench_own OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS})
if(BUILD_TESTING)
  target_compile_definitions(passes_tests PRIVATE RAINBENCH_TEST_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/tests/images")
endif()
