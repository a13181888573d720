find_package(spirv_cross_core REQUIRED)
rainbench_library(bench FOLDERS . budget ceilings explain gate timing tuning PUBLIC rainbench_own rainbench_reports
                  PRIVATE spirv-cross-core)
rainbench_tests(bench rainbench_bench ${SPIRV_TOOLS})
