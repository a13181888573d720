cmake_minimum_required(VERSION 3.25)
project(lens_example LANGUAGES CXX)

find_package(rainbench REQUIRED)
find_package(Vulkan REQUIRED)

add_executable(lens_example engine.cpp main.cpp)
target_link_libraries(lens_example PRIVATE rainbench::kernels Vulkan::Vulkan)
