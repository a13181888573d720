# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders
# Windows on x86-64: libraries built from Debian's sources with MinGW, and Wine.

cxx=x86_64-w64-mingw32-g++-posix archive=zip suffix=.exe
slow_cases='^lens/tuned/.*/rgba8/'

# unpack SOURCE_PACKAGE: into $work/sources/SOURCE_PACKAGE.
unpack() (
  mkdir -p "$work/sources" && cd "$work/sources" || exit
  [[ -d $1 ]] && exit
  # Some mirrors hold a security update's binaries without its source.
  private_apt "$work/apt" deb-src amd64 source --download-only "$1" || {
    echo "ci/cross: taking $1 without its latest updates" >&2
    private_apt "$work/apt" deb-src amd64 source --download-only "$1/$(release_name)"
  }
  dpkg-source -q --no-check --extract "$1"_*.dsc "$1" # apt has checked it
)

# configure SOURCE_PACKAGE OPTION...
configure() {
  unpack "$1"
  cmake -S "$work/sources/$1" -B "$work/libraries/$1" -G Ninja --toolchain "$toolchain" --log-level=ERROR -Wno-dev \
    --no-warn-unused-cli -DCMAKE_INSTALL_PREFIX="$sysroot" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O1 -DNDEBUG -w' -DBUILD_TESTING=OFF "${@:2}"
}

# library SOURCE_PACKAGE OPTION...
library() {
  configure "$@"
  cmake --build "$work/libraries/$1"
  cmake --install "$work/libraries/$1" >/dev/null
}

# mend_paths INCLUDE_FOLDER: GCC 12.2's std::filesystem::path reads a narrow string as Latin-1, though it writes UTF-8.
mend_paths() {
  mkdir -p "$1/bits"
  sed 's/_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/_UCvt : std::codecvt_utf8_utf16<wchar_t>/' \
    "$("$cxx" -print-file-name=include/c++/bits/fs_path.h)" >"$1/bits/fs_path.h"
}

make_sysroot() {
  mkdir -p "$sysroot"/{include,lib,share/cmake}
  mend_paths "$sysroot/include"
  # These packages are headers alone, and the same for every system.
  cp -r /usr/include/{CLI,nlohmann,spirv,stb,vk_video,vulkan,volk.h,volk.c} "$sysroot/include"
  cp -r /usr/share/cmake/nlohmann_json "$sysroot/share/cmake"
  x86_64-w64-mingw32-gcc-posix -O1 -c -x c /dev/null -o "$work/stb.o" -DSTB_IMAGE{,_WRITE}_IMPLEMENTATION \
    -include "$sysroot/include/stb/stb_image.h" -include "$sysroot/include/stb/stb_image_write.h"
  x86_64-w64-mingw32-ar rcs "$sysroot/lib/libstb.a" "$work/stb.o"

  library fmtlib -DFMT_{DOC,TEST}=OFF
  library googletest -DBUILD_GMOCK=OFF
  library benchmark -DGIT_VERSION=0.0.0 -DBENCHMARK_ENABLE_{TESTING,WERROR}=OFF -DCMAKE_UNITY_BUILD=ON
  library pcre2 -DPCRE2_BUILD_{PCRE2GREP,TESTS}=OFF -DPCRE2_NEWLINE=LF
  library spirv-cross -DSPIRV_CROSS_CLI=OFF -DSPIRV_CROSS_ENABLE_{TESTS,GLSL,HLSL,MSL,CPP,REFLECT,C_API,UTIL}=OFF
  library imath
  unpack openexr
  sed -i -E '/OpenEXR(Core|Util)/d' "$work/sources/openexr/src/lib/CMakeLists.txt"
  library openexr -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF

  # These two repeat other files' private names.
  unpack spirv-tools
  echo 'set_source_files_properties(operand.cpp spirv_reducer_options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)' \
    >>"$work/sources/spirv-tools/source/CMakeLists.txt"
  # Its install would first build the optimiser and the rest, which take far longer than the validator.
  configure spirv-tools -DSPIRV-Headers_SOURCE_DIR="$sysroot" -DSPIRV_SKIP_{EXECUTABLES,TESTS}=ON -DSPIRV_WERROR=OFF \
    -DCMAKE_UNITY_BUILD=ON
  cmake --build "$work/libraries/spirv-tools" --target SPIRV-Tools-static
  cp -r "$work/sources/spirv-tools/include/spirv-tools" "$sysroot/include"
  cp "$work/libraries/spirv-tools/source/libSPIRV-Tools.a" "$sysroot/lib"
  install -D ci/ports/SPIRV-ToolsConfig.cmake -t "$sysroot/share/cmake/SPIRV-Tools"
}

use_wine() {
  export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' # no .NET or browser to fetch, and no menus to make
  emulator=(/usr/lib/wine/wine64)
}

# Wine's Vulkan needs a display.
start_emulator() {
  use_wine
  exec {display_pipe}< <(exec Xvfb -displayfd 1 -nolisten tcp 2>/dev/null)
  display_server=$!
  read -r -u "$display_pipe" DISPLAY
  export DISPLAY=:$DISPLAY
  trap '/usr/lib/wine/wineserver --kill; kill "$display_server"' EXIT
  mkdir -p "$WINEPREFIX"
  /usr/lib/wine/wineserver --persistent
  "${emulator[@]}" wineboot </dev/null &>/dev/null
}

# run_support_tests OBJECT...
run_support_tests() {
  x86_64-w64-mingw32-windres support/os/windows/program.rc "$work/smoke/manifest.o"
  "$cxx" -static "$@" "$work/smoke/manifest.o" -o "$work/smoke/tests.exe"
  use_wine
  DISPLAY='' "${emulator[@]}" "$work/smoke/tests.exe" --gtest_brief=1
}
