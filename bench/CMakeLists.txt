find_package(benchmark REQUIRED)

rainbench_library(bench FOLDERS . ceilings gate timing PUBLIC rainbench_passes rainbench_reports
                  PRIVATE benchmark::benchmark)
rainbench_tests(bench rainbench_bench)
