#include <fmt/core.h>

#include "conformance/probes/probe.h"
#include "passes/harness/timestamp_check.h"

namespace rainbench::conformance {
namespace {

constexpr std::uint32_t loop_group = 64;
constexpr std::uint32_t long_loop = 200000;

void loop_runs_to_its_end(Trial& trial, std::uint32_t turns) {
  std::uint32_t state = 1;
  for (std::uint32_t turn = 0; turn < turns; ++turn) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  const std::vector<std::uint32_t> wanted(loop_group, turns);
  std::size_t index = 0;
  for (const auto [taken, reached] :
       map_on_device<std::array<std::uint32_t, 2>>(trial.gpu(), "probe_loop", wanted)) {
    trial.expect_result(Probed::words, index++, "the number of turns of a loop", taken, turns);
    trial.expect_result(Probed::words, index++, "the state after the loop", reached, state);
  }
}

void loops_last_as_the_kernels_assume(Trial& trial) {
  const std::optional<std::uint32_t> limit = trial.gpu().device().limits().loop_iterations;
  if (limit)
    trial.note(fmt::format("the kernels split their work: this driver ends loops after {} turns", *limit));
  loop_runs_to_its_end(trial, limit ? *limit - 1 : long_loop);
}

void timestamps_measure_time(Trial& trial) {
  if (trial.gpu().info().timestamp_bits == 0) throw gpu::Unsupported("the queue has no timestamps");
  if (const std::optional<std::string> fault = find_clock_fault(trial.gpu())) trial.fail(*fault);
}

}  // namespace

Cases duration_probes(Suite suite) {
  Cases cases{{"timestamps", timestamps_measure_time},
              {"loop/as-the-kernels-assume", loops_last_as_the_kernels_assume}};
  if (suite == Suite::full)
    cases.push_back({"loop/unbounded", [](Trial& trial) { loop_runs_to_its_end(trial, long_loop); }});
  return cases;
}

}  // namespace rainbench::conformance
