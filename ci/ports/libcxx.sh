# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders
# The systems whose standard library is libc++: this machine with Clang, and macOS. Debian's C++ libraries link with
# neither, so the programs are only compiled. The library and its examples run on this machine.

# Debian has no compiler with the headers of macOS.
get_zig() {
  [[ ! -x $work/zig/bin/zig ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "ci/cross: macos was NOT checked: install micromamba, or put zig 0.15 in $work/zig/bin" >&2
    [[ ${stages[*]} == smoke ]] && exit 0
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$work/zig" --channel conda-forge zig=0.15
}

# compile TARGET...: unoptimised, and without linking.
compile() {
  local libraries
  libraries=/usr/lib/$(g++ -print-multiarch)
  if [[ $target == macos ]]; then
    get_zig
    export ZIG_GLOBAL_CACHE_DIR=$work/cache ZIG_LOCAL_CACHE_DIR=$work/cache
    mkdir -p "$work/usr/include"
    ln -sf /usr/include/{CLI,benchmark,fmt,gmock,gtest,nlohmann,pcre2.h,rapidcheck*,spirv*,stb,vk_video,volk.[ch],vulkan} \
      "$work/usr/include"
  fi
  cmake --preset default -B "$work/build" --toolchain "$toolchain" --log-level=WARNING -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_LINKER_LAUNCHER=true \
    -DCMAKE_PREFIX_PATH="$libraries/cmake;/usr" -DCMAKE_LIBRARY_PATH="$libraries" >/dev/null
  cmake --build "$work/build" --parallel "$(nproc)" --target "$@" -- -k 0
}

stage_build() { compile all; }

stage_test() {
  if [[ $target == macos ]]; then
    echo "ci/cross: nothing can be run for macos" >&2
    exit 2
  fi
  CXX=clang++-19 CXXFLAGS=-stdlib=libc++ CMAKE_GENERATOR=Ninja cmake/tests/fetched-library
}

# For macOS, the library and all code that calls the system.
stage_smoke() {
  if [[ $target == macos ]]; then compile rainbench_support rainbench_recording; else stage_test; fi
}
