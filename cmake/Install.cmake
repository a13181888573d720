# The movable folder: the program with its shared libraries, and the kernels as a CMake package.
include(CMakePackageConfigHelpers)

set(programs rainbench rainbench_conformance rainbench_benchmarks)
# All that an install needs, without the tests.
add_custom_target(programs)
add_dependencies(programs ${programs})
if(WIN32)
  install(TARGETS ${programs} RUNTIME DESTINATION bin)
else()
  # A folder of their own keeps the bundled libraries from shadowing the system's under /usr or /usr/local.
  set(bundle lib/rainbench)
  # RPATH, unlike RUNPATH, also serves the libraries that those libraries need.
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../${bundle} LINK_OPTIONS LINKER:--disable-new-dtags)
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
  if(CMAKE_SYSROOT)
    set(search DIRECTORIES ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  endif()
  # The Vulkan driver loads the runtimes and zlib too, and may need newer ones than ours.
  install(RUNTIME_DEPENDENCY_SET libraries ${search}
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so"
          LIBRARY DESTINATION ${bundle})
endif()

foreach(name kernels params support)
  set_target_properties(rainbench_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_features(rainbench_${name} INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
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

set(documents share/doc/rainbench)
install(FILES CHANGELOG.md LICENSE NOTICES.md README.md DESTINATION ${documents})
install(DIRECTORY docs examples DESTINATION ${documents} USE_SOURCE_PERMISSIONS)
set(pipeline bisect conform gate judge nightly shard)
list(TRANSFORM pipeline PREPEND ci/pipeline/)
install(PROGRAMS ${pipeline} DESTINATION share/rainbench/pipeline)
install(DIRECTORY ci/pipeline/team/ DESTINATION share/rainbench/pipeline)
install(PROGRAMS ci/repeatability DESTINATION share/rainbench)
set(packages libbenchmark-dev libcli11-dev libfmt-dev libgtest-dev libimath-dev libopenexr-dev libstb-dev
             libpcre2-dev libspirv-cross-c-shared-dev libvulkan-dev libvulkan-volk-dev nlohmann-json3-dev spirv-tools)
set(licences Apache-2.0)
if(MINGW)
  list(APPEND packages libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base)
  list(APPEND licences GPL-3)
endif()
foreach(package ${packages})
  string(REGEX REPLACE "^lib|-dev$" "" library ${package})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licenses RENAME ${library}.txt OPTIONAL)
endforeach()
list(TRANSFORM licences PREPEND /usr/share/common-licenses/)
install(FILES ${licences} DESTINATION ${documents}/licenses OPTIONAL)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME rainbench-${PROJECT_VERSION}-${RAINBENCH_SYSTEM}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "the rainbench authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Checks rain effects on a Vulkan device against a CPU reference, times them, and compares runs.")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libc6 (>= 2.36), libgcc-s1, libstdc++6 (>= 12), zlib1g, libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "vulkan-validationlayers, libfmt-dev, libvulkan-dev")
include(CPack)

if(BUILD_TESTING)
  foreach(test moved-install library-example)
    add_test(NAME ${test} COMMAND ${PROJECT_SOURCE_DIR}/cmake/tests/${test} ${PROJECT_BINARY_DIR})
    # Each install rewrites the build folder's install_manifest.txt.
    set_tests_properties(${test} PROPERTIES RESOURCE_LOCK install ENVIRONMENT
      "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};CMAKE_PREFIX_PATH=${fmt_DIR}")
  endforeach()
  if(CMAKE_GENERATOR STREQUAL Ninja)
    add_test(NAME quickstart-install COMMAND ${PROJECT_SOURCE_DIR}/cmake/tests/quickstart-install ${PROJECT_BINARY_DIR})
  endif()
endif()
