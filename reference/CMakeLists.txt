rainbench_library(params FOLDERS params PUBLIC rainbench_text)
set_target_properties(rainbench_params PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT RAINBENCH_PROGRAMS)
  return()
endif()

rainbench_library(reference FOLDERS . image numerics PUBLIC rainbench_params rainbench_support)
# Neither errno nor traps are read, so sqrt and floor can be inlined; unfused arithmetic is the same everywhere.
target_compile_options(rainbench_reference PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off)
# GCC would pass each Bounded through the stack to make a vector of it, which doubles the lens's time.
target_compile_options(rainbench_reference PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

if(BUILD_TESTING)
  find_package(rapidcheck REQUIRED)
endif()
rainbench_tests(reference rainbench_reference rapidcheck)
