add_executable(fuzz_parsers parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE rainbench_runner)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
