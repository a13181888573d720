#include "passes/harness/timestamp_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/gpu/timestamps.h"

namespace rainbench {

std::optional<std::string> fault_in(Reading reading) {
  // The two clocks have crystals of their own, and the timestamp period is rounded.
  constexpr double rate_tolerance = 1.001;
  if (reading.device_us > 0 && reading.device_us <= reading.wall_us * rate_tolerance) return std::nullopt;
  return fmt::format("timestamps gave {:.1f} us for work that took {:.1f} us", reading.device_us,
                     reading.wall_us);
}

// Growth is measured from the shortest reading, which takes off what every submission costs. A busy machine
// only adds to the host's time, so growth that comes close to it proves that the timestamps are not slow, and
// growth that falls short proves nothing until it has done so many times in long work. Fast timestamps
// overtake the host's clock once the work outweighs its submission.
std::optional<std::string> fault_in_growth(const std::function<Reading(std::uint32_t)>& run) {
  constexpr double least_share = 0.9;
  constexpr double times_a_submission = 32;
  constexpr double long_us = 25000;  // twice this is still short enough for one submission
  constexpr std::uint32_t most_units = 1U << 16;
  constexpr int proofs_needed = 3, long_tries = 40;

  Reading shortest{.wall_us = HUGE_VAL};
  double best_share = 0;
  int proofs = 0;
  std::uint32_t units = 1;
  for (int tries = 0; tries < long_tries && proofs < proofs_needed;) {
    const Reading reading = run(units);
    if (reading.wall_us < shortest.wall_us) shortest = reading;
    const double growth_us = reading.wall_us - shortest.wall_us;
    const bool outweighs = growth_us >= std::min(times_a_submission * shortest.wall_us, long_us);
    // A coarse counter may not move in very little work.
    if (auto fault = fault_in(reading); fault && (outweighs || reading.device_us != 0)) return fault;
    const double share = outweighs ? (reading.device_us - shortest.device_us) / growth_us : 0;
    best_share = std::max(best_share, share);
    if (share >= least_share) {
      ++proofs;
    } else if (growth_us < long_us && units < most_units) {
      units *= 2;
    } else {
      ++tries;
    }
  }
  if (proofs > 0) return std::nullopt;
  return fmt::format("with more work, timestamps grew by only {:.1f} % of what the host's clock did",
                     100 * best_share);
}

std::optional<std::string> find_clock_fault(gpu::Headless& gpu) {
  if (gpu.info().timestamp_bits == 0) return "the queue has no timestamps";
  // Few dispatches, since a driver or a layer may spend time on each before the first timestamp.
  constexpr std::uint64_t laps_a_unit = 256, most_laps = 32768;
  const gpu::Pipeline chain(gpu.device(), "ceiling_clock", gpu::embedded_spirv("ceiling_clock"));
  const gpu::Buffer sink(gpu.device(), sizeof(std::uint32_t));
  gpu::Timestamps timestamps(gpu.device(), 2);
  const auto run = [&](std::uint32_t units) {
    const std::uint64_t laps = units * laps_a_unit;
    const gpu::Batch batch = gpu.record([&](gpu::Recorder& recorder) {
      recorder.state().observer = {};  // ours, even if the user has replaced it
      timestamps.reset(recorder);
      timestamps.mark(recorder);
      for (std::uint64_t done = 0; done < laps; done += most_laps)
        recorder.dispatch(chain, {gpu::storage(sink)}, static_cast<std::uint32_t>(std::min(laps, most_laps)),
                          gpu::Items{});
      timestamps.mark(recorder);
    });
    const double wall_us = 1e6 * gpu.run(batch);
    return Reading{timestamps.intervals_ns().front() / 1000, wall_us};
  };
  run(1);  // some drivers compile in the first dispatch
  return fault_in_growth(run);
}

}  // namespace rainbench
