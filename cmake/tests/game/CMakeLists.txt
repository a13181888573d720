# The project of ../fetched-library, which copies the examples beside this file.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

# Its own fmt, since Debian's does not link with libc++.
add_library(fmt::fmt INTERFACE IMPORTED GLOBAL)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

# Settings that must neither change nor break the library.
set(CMAKE_CXX_STANDARD 17)
set(BUILD_SHARED_LIBS ON)
set(BUILD_TESTING ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wconversion;-Werror")

function(list_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(ARG|result$|before$|_|FETCHCONTENT_|GIT_|Git_|RAINBENCH_|rainbench_|CMAKE_MATCH_)")
  foreach(name ${names})
    string(MD5 value "${${name}}")
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} ${settings} PARENT_SCOPE)
endfunction()

include(FetchContent)
FetchContent_Declare(rainbench GIT_REPOSITORY ${ORIGIN} GIT_TAG main OVERRIDE_FIND_PACKAGE)
list_settings(before)
FetchContent_MakeAvailable(rainbench)
list_settings(after)
list(REMOVE_ITEM after ${before})
if(after)
  message(FATAL_ERROR "rainbench changed these variables: ${after}")
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE rainbench::kernels)

set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
set(CMAKE_UNITY_BUILD ON)
add_subdirectory(lens)
add_subdirectory(frame_loop)
