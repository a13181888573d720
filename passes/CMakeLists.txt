find_library(STB_LIBRARY stb REQUIRED)

rainbench_library(passes FOLDERS . harness inputs inputs/codecs PUBLIC rainbench_headless rainbench_reference
                  PRIVATE OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS} nlohmann_json::nlohmann_json)
rainbench_tests(passes rainbench_passes OpenEXR::OpenEXR ${STB_LIBRARY} ${SPIRV_TOOLS})
if(BUILD_TESTING)
  target_compile_definitions(passes_tests PRIVATE RAINBENCH_TEST_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/tests/images")
endif()
