# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders
# Builds the package against a sysroot.

stage_build() {
  # The sysroot is kept until its recipe changes.
  if ! cmp -s <(declare -f make_sysroot) "$sysroot/recipe"; then
    rm -rf "$sysroot"
    mkdir -p "$sysroot"
    make_sysroot
    declare -f make_sysroot >"$sysroot/recipe"
  fi
  cmake --preset default -B "$work/build" --toolchain "$toolchain" -DBUILD_TESTING=OFF -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  cmake --build "$work/build" --parallel "$(nproc)"
  rm -f "$work"/rainbench[-_]*
  cpack --config "$work/build/CPackConfig.cmake" -B "$work"
}
