include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(Vulkan 1.2)
include(${CMAKE_CURRENT_LIST_DIR}/rainbench-targets.cmake)
