# The library as a CMake package.
include(CMakePackageConfigHelpers)

foreach(name kernels params text)
  set_target_properties(rainbench_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS rainbench_${name} EXPORT rainbench ARCHIVE DESTINATION lib INCLUDES DESTINATION include/rainbench)
endforeach()
target_link_libraries(rainbench_kernels INTERFACE $<INSTALL_INTERFACE:Vulkan::Headers>)
# Those that docs/library.md shows, and then those that they include.
foreach(header
    kernels/blur/blur.h kernels/frame/frame.h kernels/lens/lens.h kernels/sheets/sheets.h kernels/splash/splash.h
    kernels/particles/camera.h kernels/particles/estimates.h kernels/particles/particles.h kernels/particles/positions.h
    kernels/wetness/wetness.h kernels/tuning/tuning.h kernels/gpu/resources.h kernels/memory/allocator.h
    kernels/memory/needs.h reference/params/effects.h reference/params/tables.h
    kernels/common/frames.h kernels/gpu/api.h kernels/gpu/device.h kernels/gpu/device_info.h kernels/gpu/errors.h
    kernels/gpu/recorder.h reference/params/types.h support/error.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/rainbench/${folder})
endforeach()
install(EXPORT rainbench NAMESPACE rainbench:: FILE rainbench-targets.cmake DESTINATION lib/cmake/rainbench)
write_basic_package_version_file(rainbench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/rainbench-config.cmake ${PROJECT_BINARY_DIR}/rainbench-config-version.cmake
        DESTINATION lib/cmake/rainbench)
