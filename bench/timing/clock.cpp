#include "bench/timing/clock.h"

#include <ctime>

namespace rainbench::bench {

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
