if(WIN32)
  set(RAINBENCH_SYSTEM windows)
else()
  set(RAINBENCH_SYSTEM linux)
endif()

if(MSVC)
  add_compile_options(/utf-8 /bigobj)
else()
  # Designated initialisers leave members to their defaults on purpose, hence the one exception.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
# Clang 19 blames its caller for a deprecated function that libstdc++ 12 uses inside std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# rainbench_library(NAME FOLDERS <folder>... [PUBLIC <target>...] [PRIVATE <target>...])
# Makes rainbench_NAME from the .cpp files that lie directly in the folders.
function(rainbench_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(rainbench_${name} STATIC ${sources})
  target_include_directories(rainbench_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(rainbench_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# rainbench_tests(NAME <target>...) makes NAME_tests from tests/*.cpp.
function(rainbench_tests name)
  file(GLOB sources CONFIGURE_DEPENDS tests/*.cpp)
  if(NOT BUILD_TESTING OR NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  # Optimising GoogleTest's macros costs far more than running them.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main fmt::fmt)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()
