find_library(STB_LIBRARY stb REQUIRED)

rainbench_library(reports FOLDERS . history render results sections verdict
                  PUBLIC rainbench_support PRIVATE nlohmann_json::nlohmann_json ${STB_LIBRARY})
# Only these two files are hot, and optimising all would double this folder's compile time.
target_compile_options(rainbench_reports PRIVATE -O0)
set_source_files_properties(results/json.cpp history/levels.cpp PROPERTIES COMPILE_OPTIONS -O2)

rainbench_tests(reports rainbench_reports ${STB_LIBRARY})

if(BUILD_TESTING)
  # The system's Python has the system's modules, whichever comes first on the PATH.
  find_program(RAINBENCH_PYTHON python3 HINTS /usr/bin)
  foreach(readers Formats GoogleBenchmark Chromium Pipeline)
    add_test(NAME reports.${readers}
             COMMAND ${RAINBENCH_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/readers_test.py $<TARGET_FILE:rainbench> ${readers})
    set_tests_properties(reports.${readers} PROPERTIES TIMEOUT 300 SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  endforeach()
  add_test(NAME reports.Team
           COMMAND ${RAINBENCH_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/tests/team_test.py $<TARGET_FILE:rainbench>)
endif()
