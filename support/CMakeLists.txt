rainbench_library(support FOLDERS . os os/${RAINBENCH_SYSTEM} PUBLIC fmt::fmt
                  PRIVATE Threads::Threads ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(WIN32)
  # Each of our programs gets the manifest. A user of the installed library keeps their own.
  target_sources(rainbench_support INTERFACE
    $<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/os/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>>>)
endif()
rainbench_tests(support rainbench_support)
