# shellcheck shell=bash disable=SC2154 # ci/cross sets the folders and the emulator
# Tests the package as a user gets it, unpacked into a folder whose name is not ASCII.

fail() {
  tail -n 20 log >&2
  echo "ci/cross: $*" >&2
  exit 1
}

# expect STATUS PROGRAM ARGUMENT...: leaves what it printed in `log`.
expect() {
  local status=0
  echo "ci/cross: ${*:2}"
  "${emulator[@]}" "$bin/$2$suffix" "${@:3}" </dev/null &>log || status=$?
  ((status == $1)) || fail "it exited with $status, not $1"
}

# holds FILE PATTERN
holds() { grep -qE -- "$2" "$1" || fail "$1 lacks '$2'"; }

# disturb worker|parent SIGNAL FLAG...: sends the signal in the middle of a run, and sets `status`.
disturb() {
  local parent victim out="$1-$2-$$"
  echo "ci/cross: SIG$2 to the $1"
  : >log
  # Bash would have a job in the background ignore SIGINT.
  env --default-signal=INT "${emulator[@]}" "$bin/rainbench$suffix" conform --suite quick \
    --filter "$slow_cases" --out "$out" "${@:3}" </dev/null &>log &
  parent=$! victim=$!
  until grep -q '^\[cases' log; do
    kill -0 "$parent" || fail "the run ended before its first case"
    sleep 0.02
  done
  # Wine's processes are not each other's children, so the worker is known by this run's folder.
  [[ $1 == parent ]] || victim=$(pgrep -f "gate-worker .*$out")
  kill "-$2" "$victim"
  status=0
  wait "$parent" || status=$?
  for _ in {1..50}; do pgrep -f "gate-worker .*$out" >/dev/null || return 0 && sleep 0.1; done
  fail "a worker was left running"
}

test_recovery() {
  disturb worker KILL
  holds log '^\[cases.* Crash '
  holds log '^\[again 1/1\] Crash '
  holds "worker-KILL-$$/results.json" '"reproduce"'

  disturb worker STOP --timeout 20
  holds log '^\[cases.* Timeout '
  holds log '^\[again 1/1\] Timeout '

  disturb parent INT
  ((status != 0)) || fail "an interrupted run passed"
  holds "parent-INT-$$/results.json" '"interrupted": ?true'

  disturb parent KILL
  expect 1 rainbench report "parent-KILL-$$/unfinished-run/journal.log" --out from-journal
}

test_commands() {
  local name='été 雨' row='^lens/tuned/.*/rgba16f/cold$'
  expect 0 rainbench devices
  expect 0 rainbench passes
  ! grep -q $'\r' log || fail "a stream is not binary"
  expect 0 rainbench render lens --size 64x36 --output "$name/frame.png"
  expect 0 rainbench export lens --input "$name/frame.png" --out "$name/kit"
  expect 0 rainbench render lens --input "$name/kit/input.exr" --config "$name/kit/config.json" --output "$name/ours.exr"
  [[ -f $name/ours.exr ]] || fail "the file has another name"
  local check=(rainbench check lens --input "$name/kit/input.exr" --config "$name/kit/config.json")
  expect 0 "${check[@]}" --actual "$name/ours.exr"
  expect 1 "${check[@]}" --actual "$name/kit/input.exr" --out "$name/wrong"
  expect 2 "${check[@]}" --actual "$name/absent.exr"
  holds log "$name.absent.exr"
  expect 0 rainbench conform --suite quick --filter '^lens/tuned/5x3' --shaders "$name/kit/spirv" --out "$name/run"
  cp "$bin"/../share/doc/rainbench/examples/own/plain-lens.json "$name/kit"
  expect 0 rainbench conform --suite quick --filter '^plain-lens/own/5x3' --pass "$name/kit/plain-lens.json" --out "$name/run"
  expect 0 rainbench bench --size 64x36 --filter "$row" --out "$name/run"
  expect 0 rainbench compare "$name/run/results.json" "$name/run/results.json"
  expect 0 rainbench gate --base "$bin/rainbench" --size 64x36 --filter "$row" --threshold 90% --out "$name/gate"
  expect 0 rainbench_conformance --gtest_filter='lens.tuned/5x3*'
  expect 0 rainbench_benchmarks --size 64x36 --benchmark_filter='^lens/tuned/.*/rgba16f/cold'
}

# test_suite FLAG...
test_suite() {
  expect 0 rainbench run --suite quick --out quick "${suite_flags[@]}" "$@"
  tail -n 2 log
  "$native" run --suite quick --filter '^blur/tuned/' --out linux &>log || fail "the run on this machine failed"
  "$native" report quick/results.json linux/results.json --out merged &>log || fail "the results do not merge"
  tail -n 2 log
  expect 0 rainbench report quick/results.json linux/results.json --out merged-there
  cmp merged{,-there}/benchmarks.csv || fail "the two systems' reports differ"
}

stage_test() {
  native=${RAINBENCH:-$PWD/build/rainbench}
  if [[ ! -v RAINBENCH ]]; then
    [[ -e build/build.ninja ]] || cmake --preset default -DBUILD_TESTING=OFF
    cmake --build build --target rainbench
  fi
  start_emulator
  rm -rf "$work/test"
  mkdir -p "$work/test/dépôt 雨"
  cd "$work/test/dépôt 雨" || exit
  cmake -E tar xf "$work"/rainbench-*."$archive"
  cd ..
  bin=$(echo "dépôt 雨"/rainbench-*/bin)
  [[ $target != windows ]] || test_commands
  test_recovery
  test_suite "$@"
}
