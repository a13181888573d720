#include "bench/timing/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace rainbench::bench {

std::optional<std::string> fault_in(Reading reading) {
  // The two clocks have crystals of their own, and the timestamp period is rounded.
  constexpr double rate_tolerance = 1.001;
  if (reading.device_us > 0 && reading.device_us <= reading.wall_us * rate_tolerance) return std::nullopt;
  return fmt::format("timestamps gave {:.1f} us for work that took {:.1f} us", reading.device_us,
                     reading.wall_us);
}

std::optional<std::string> fault_in_scaling(const std::function<Reading(std::size_t)>& run) {
  constexpr double slow_piece_us = 400;  // 128 of them would be too long for one submission
  const std::size_t pieces = run(1).device_us > slow_piece_us ? 2 : 16;
  double little_us = HUGE_VAL;
  double much_us = HUGE_VAL;
  // A busy machine only adds time, so the shortest of a few tries is the one to believe.
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Reading little = run(pieces);
    const Reading much = run(8 * pieces);
    for (const Reading reading : {little, much}) {
      if (auto fault = fault_in(reading)) return fault;
    }
    little_us = std::min(little_us, little.device_us);
    much_us = std::min(much_us, much.device_us);
    if (much_us > 2 * little_us) return std::nullopt;
  }
  return fmt::format("timestamps gave {:.1f} us for 8 times the work of {:.1f} us", much_us, little_us);
}

double process_cpu_us() { return static_cast<double>(std::clock()) * 1e6 / CLOCKS_PER_SEC; }

bool cpu_clock_is_fine(const std::function<double()>& read_us) {
  constexpr double coarse_step_us = 500;
  // Another thread's time may be added in a lump, so one large step proves nothing.
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double start = read_us();
    double next = start;
    while (next == start) next = read_us();
    if (next - start < coarse_step_us) return true;
  }
  return false;
}

}  // namespace rainbench::bench
