# The part that the library needs.
rainbench_library(text FILES text.cpp PUBLIC fmt::fmt)
set_target_properties(rainbench_text PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(NOT RAINBENCH_PROGRAMS)
  return()
endif()

if(WIN32)
  set(system windows)
else()
  set(system posix)
endif()
rainbench_library(support FOLDERS . os os/${system} EXCEPT text.cpp PUBLIC rainbench_text
                  PRIVATE Threads::Threads ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)
if(WIN32)
  # Each of our programs gets the manifest.
  target_sources(rainbench_support INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_SOURCE_DIR}/os/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>>)
endif()
rainbench_tests(support rainbench_support)
