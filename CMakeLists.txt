cmake_minimum_required(VERSION 3.25)
project(rainbench VERSION 0.2.0 DESCRIPTION "Vulkan benchmark and conformance suite for real-time rain"
        LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(BUILD_TESTING "Build the tests" ON)
option(RAINBENCH_SHADER_DEBUG "Compile shaders with debug information" OFF)
option(RAINBENCH_FUZZ "Build the libFuzzer harness; needs clang" OFF)
if(RAINBENCH_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # <fmt/core.h> compiles far faster than <fmt/format.h> on Debian 12, but no longer has fmt::format without this.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
# The target is named by how the library was built: static on Debian, shared on conda-forge.
set(SPIRV_TOOLS $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
# Debian's Imath package alarms about its Python bindings, which nothing here uses.
set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
find_package(OpenEXR REQUIRED)
unset(CMAKE_MESSAGE_LOG_LEVEL)

include(cmake/Targets.cmake)
enable_testing()

foreach(folder support reference kernels passes reports conformance bench runner cli)
  add_subdirectory(${folder})
endforeach()

add_test(NAME imports COMMAND ${PROJECT_SOURCE_DIR}/ci/check-imports)
include(cmake/Install.cmake)
