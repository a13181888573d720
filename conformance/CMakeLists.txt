rainbench_library(cases FOLDERS . claims probes scenarios soak
                  PUBLIC rainbench_passes rainbench_reports)

rainbench_tests(conformance rainbench_cases rainbench_headless)
if(NOT BUILD_TESTING)
  return()
endif()

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(mutate Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/mutants/mutate.py
           --rainbench $<TARGET_FILE:rainbench> --glslc ${GLSLC})
set(RAINBENCH_MUTANT_SEED 0 CACHE STRING "Chooses the mutants that ctest runs")
add_custom_target(mutants COMMAND ${mutate} USES_TERMINAL VERBATIM)
add_test(NAME mutants_apply COMMAND ${mutate} --check)
add_test(NAME mutants_sample COMMAND ${mutate} --sample 12 --seed ${RAINBENCH_MUTANT_SEED})

# rainbench_driver_tests(NAME DEVICE CASES [<variable=value>...]): the quick suite, and the full suite's probes against
# the driver's expectations. The driver can run every case that CASES matches, so a skip fails too.
function(rainbench_driver_tests name device cases)
  set(conform rainbench conform --validate --device ${device})
  add_test(NAME conform_${name} COMMAND ${conform} --suite quick --variant plain,tuned,in-place --filter "${cases}"
                                        --out ${name})
  add_test(NAME probes_${name} COMMAND ${conform} --suite full --filter ^probe/ --out ${name}-probes
                                       --expect ${PROJECT_SOURCE_DIR}/ci/expectations/${name}.csv)
  set_tests_properties(conform_${name} probes_${name} PROPERTIES ENVIRONMENT "${ARGN}"
                       FAIL_REGULAR_EXPRESSION "Skip ;[0-9] skipped")
  # These may be skipped for their bounds, but not for the device.
  add_test(NAME billboards_${name} COMMAND ${conform} --suite quick --variant billboards --filter "${cases}"
                                           --out ${name}-billboards)
  set_tests_properties(billboards_${name} PROPERTIES ENVIRONMENT "${ARGN}" FAIL_REGULAR_EXPRESSION "Skip [^\n]*device")
endfunction()

rainbench_driver_tests(lavapipe llvmpipe .)

find_file(SWIFTSHADER_ICD vk_swiftshader_icd.json PATHS /usr/lib/chromium)
if(SWIFTSHADER_ICD)
  # It cannot sample a d24 depth buffer.
  rainbench_driver_tests(swiftshader swiftshader "^(?!.*/d24)" VK_ICD_FILENAMES=${SWIFTSHADER_ICD})
  # Lavapipe ends this test's loops.
  add_test(NAME listing_swiftshader COMMAND conformance_tests --gtest_filter=Listing.*)
  set_tests_properties(listing_swiftshader PROPERTIES ENVIRONMENT VK_ICD_FILENAMES=${SWIFTSHADER_ICD}
                       PASS_REGULAR_EXPRESSION "PASSED  . 1 test")
else()
  message(STATUS "SwiftShader was not found, so the tests run on Lavapipe alone")
endif()

add_executable(as_half_port mutants/as_half_port.cpp)
target_link_libraries(as_half_port PRIVATE rainbench_cases rainbench_own)

