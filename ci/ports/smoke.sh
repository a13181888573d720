# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders
# Runs the tests of support/ in the emulator, and has the cross compiler read the code that calls it.

stage_smoke() {
  local smoke=$work/smoke googletest=/usr/src/googletest/googletest system=posix folder
  mkdir -p "$smoke"
  if [[ $target == windows ]]; then
    system=windows
    mend_paths "$smoke/include"
  fi
  # Other libraries' headers are this machine's, which will do where none of their code is linked.
  local flags=(-std=c++20 -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror -I.
    -isystem "$smoke/include" -idirafter /usr/include)

  printf '#include "%s"\n' support/*.cpp support/os/{,"$system"/}*.cpp support/tests/os_test.cpp >"$smoke/tests.cpp"
  printf '#include "%s"\n' src/gtest-all.cc src/gtest_main.cc >"$smoke/googletest.cpp"
  "$cxx" -c "$smoke/googletest.cpp" -I"$googletest"{,/include} -o "$smoke/googletest.o" &
  local googletest_built=$!
  "$cxx" -c "$smoke/tests.cpp" "${flags[@]}" -DFMT_HEADER_ONLY -o "$smoke/tests.o"
  wait "$googletest_built"
  run_support_tests "$smoke"/{tests,googletest}.o

  # ARM compiles the same lines as x86-64 Linux. On Windows, paths are wide and long is narrow.
  [[ $target == windows ]] || return 0
  for folder in cli passes conformance reports; do
    grep -rlE --include='*.cpp' --exclude-dir={tests,fuzz,main} 'support/os/|filesystem' "$folder" |
      sed 's/.*/#include "&"/' >"$smoke/$folder.cpp"
    echo "$smoke/$folder.cpp"
  done | xargs -d '\n' -n 1 -P "$(nproc)" "$cxx" -fsyntax-only "${flags[@]}" -DVK_NO_PROTOTYPES -DPCRE2_CODE_UNIT_WIDTH=8
}
