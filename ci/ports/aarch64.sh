# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders
# Linux on 64-bit ARM: Debian's arm64 packages, and qemu.

cxx=aarch64-linux-gnu-g++ archive=tar.gz suffix=''
slow_cases='^blur/plain/(1x1|5x3)/'
# Lavapipe's compiler uses one core, and under qemu a case may take 30 times as long as without.
suite_flags=(--jobs "$(nproc)" --timeout 1200)

make_sysroot() {
  local package link
  private_apt "$work/apt" deb arm64 install --download-only --no-install-recommends -y \
    libbenchmark-dev libcli11-dev libfmt-dev libgtest-dev libgmock-dev libopenexr-dev libpcre2-dev \
    libspirv-cross-c-shared-dev libstb-dev libvulkan-dev libvulkan-volk-dev nlohmann-json3-dev spirv-tools
  # The compiler brings its own C headers, which do not mix with those of another update.
  rm -f "$work"/apt/archives/libc6-dev_*
  for package in "$work"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$sysroot"; done
  # An absolute link would lead out to this machine's own files.
  find "$sysroot" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done
}

# use_qemu ROOT: by variables, which children inherit.
use_qemu() {
  "$cxx" -std=c++20 -shared -fPIC -DQEMU="\"$(command -v qemu-aarch64)\"" ci/ports/exec_under_qemu.cpp \
    -o "$work/exec_under_qemu.so"
  # A Raspberry Pi 5's core. qemu's default has pointer authentication, which is slow to emulate.
  # Most of the time goes into Lavapipe's compiler, which is faster when it does not optimise.
  emulator=(env GALLIVM_PERF=nopt QEMU_CPU=cortex-a76 "QEMU_LD_PREFIX=$1"
    "QEMU_SET_ENV=LD_PRELOAD=$work/exec_under_qemu.so"
    "VK_ICD_FILENAMES=$1/usr/share/vulkan/icd.d/lvp_icd.json" qemu-aarch64)
}

# Debian 12's own Lavapipe for ARM aborts on unpackHalf2x16, so the package is tried on sid.
start_emulator() {
  unpack_from_sid arm64 "$work/sid" mesa-vulkan-drivers mesa-drm-shim
  use_qemu "$work/sid"
}

# run_support_tests OBJECT...: with the compiler's own runtime, and no sysroot.
run_support_tests() {
  "$cxx" "$@" -o "$work/smoke/tests"
  use_qemu /usr/aarch64-linux-gnu
  "${emulator[@]}" "$work/smoke/tests" --gtest_brief=1
}
