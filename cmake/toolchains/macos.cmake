# macOS on ARM, with the system headers that zig brings. `ci/cross macos` only compiles.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
cmake_path(SET work NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build-macos)
set(CMAKE_CXX_COMPILER ${work}/zig/bin/zig c++ -target aarch64-macos)
set(CMAKE_AR /usr/bin/llvm-ar-19)
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-19)
set(CMAKE_INSTALL_NAME_TOOL /usr/bin/llvm-install-name-tool-19)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# zig adds debug information and a sanitizer unless it is told not to, and builds libc++ if CMake's first probe links.
set(CMAKE_CXX_FLAGS_INIT "-g0 -fno-sanitize=undefined -c")
# Debian's packages name /usr/include, which also holds Linux's headers. CMake drops it for this folder of theirs alone.
string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem \"${work}/usr/include\"")
