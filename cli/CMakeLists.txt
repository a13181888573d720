rainbench_library(cli FOLDERS . commands PUBLIC rainbench_runner PRIVATE nlohmann_json::nlohmann_json)
# Nothing here is hot, and optimising CLI11 and JSON templates would double this folder's compile time.
target_compile_options(rainbench_cli PRIVATE -O0)

find_package(benchmark REQUIRED)
add_executable(rainbench main/rainbench.cpp)
add_executable(rainbench_conformance main/conformance.cpp)
add_executable(rainbench_benchmarks main/benchmarks.cpp)
target_link_libraries(rainbench PRIVATE rainbench_cli)
target_link_libraries(rainbench_conformance PRIVATE rainbench_cli GTest::gtest)
target_link_libraries(rainbench_benchmarks PRIVATE rainbench_cli benchmark::benchmark)

rainbench_tests(cli BY_SUITE rainbench_cli nlohmann_json::nlohmann_json)
if(TARGET cli_tests)
  set(layer_folder ${CMAKE_CURRENT_BINARY_DIR}/faulty_layer)
  file(GLOB layer_sources CONFIGURE_DEPENDS tests/faulty_layer/*.cpp)
  add_library(faulty_layer MODULE ${layer_sources})
  target_include_directories(faulty_layer PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(faulty_layer SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
  file(GENERATE OUTPUT ${layer_folder}/layer.json INPUT tests/faulty_layer/layer.json)
  add_dependencies(cli_tests rainbench rainbench_conformance rainbench_benchmarks faulty_layer)
  target_compile_definitions(cli_tests PRIVATE RAINBENCH_EXECUTABLE="$<TARGET_FILE:rainbench>"
    RAINBENCH_EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
    RAINBENCH_FAULTY_LAYER="${layer_folder}" RAINBENCH_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/tests/released")

  # Each case as a test of its own. The default preset leaves them out, since conform_lavapipe runs them far faster.
  include(GoogleTest)
  gtest_discover_tests(rainbench_conformance DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS case)

  foreach(page budget commands contributing own-passes particle-systems porting tuning)
    add_test(NAME guide.${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/follow-guide ${PROJECT_BINARY_DIR} ${page}.md)
    set_tests_properties(guide.${page} PROPERTIES RESOURCE_LOCK install)
  endforeach()
  add_test(NAME guide.links COMMAND ${PROJECT_SOURCE_DIR}/ci/check-links)
  add_test(NAME example-ports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/example-ports $<TARGET_FILE:rainbench>)
  add_test(NAME reproducers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/reproducers $<TARGET_FILE:rainbench> ${SWIFTSHADER_ICD})
  add_test(NAME reproducers_sample COMMAND ${PROJECT_SOURCE_DIR}/ci/reproducers --rainbench $<TARGET_FILE:rainbench> --each 1
    --filter "^(rain/billboards/.*/d32$|rain/plain/.*/sheltered-moving$|emitter/tuned/5x3|positions/tuned/default)"
    --filter "^(wetness/tuned/default|probe/(atomics|store|subgroup))")
  add_test(NAME repeatability COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/repeatability-script $<TARGET_FILE:rainbench>)
  add_test(NAME gpu-script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/gpu-script ${PROJECT_BINARY_DIR})
  set_tests_properties(gpu-script PROPERTIES RESOURCE_LOCK install)
endif()

if(RAINBENCH_FUZZ)
  add_subdirectory(fuzz)
endif()
