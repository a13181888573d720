# All that the library needs: fmt, the Vulkan headers and glslc. A parent project's own come first, and nothing that is
# found under a common name enters its cache.
if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()
if(NOT fmt_VERSION OR fmt_VERSION VERSION_GREATER_EQUAL 12)
  # <fmt/core.h> compiles far faster than <fmt/format.h> on Debian 12, but no longer has fmt::format without this.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

if(TARGET Vulkan::Headers)
  get_target_property(folders Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h PATHS ${folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
endif()
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include NO_CACHE REQUIRED)

if(ANDROID)
  file(GLOB shader_tools ${CMAKE_ANDROID_NDK}/shader-tools/*)
endif()
find_program(GLSLC glslc HINTS ENV VULKAN_SDK PATHS ${shader_tools} PATH_SUFFIXES bin NO_CACHE REQUIRED)
