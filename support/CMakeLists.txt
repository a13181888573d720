rainbench_library(support FOLDERS . os PUBLIC fmt::fmt PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
rainbench_tests(support rainbench_support)
