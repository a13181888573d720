rainbench_library(bench FOLDERS . budget ceilings gate timing tuning PUBLIC rainbench_passes rainbench_reports)
rainbench_tests(bench rainbench_bench)
