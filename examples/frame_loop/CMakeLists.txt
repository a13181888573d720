cmake_minimum_required(VERSION 3.25)
project(frame_loop_example LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(rainbench REQUIRED)
find_package(Vulkan REQUIRED)

# A module of the engine, and the only part that knows rainbench.
add_library(weather SHARED arena.cpp weather.cpp)
set_target_properties(weather PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_link_libraries(weather PRIVATE rainbench::kernels Vulkan::Vulkan)

add_executable(frame_loop_example engine.cpp main.cpp)
target_link_libraries(frame_loop_example PRIVATE weather Vulkan::Vulkan)
