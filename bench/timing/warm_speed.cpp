#include "bench/timing/warm_speed.h"

#include <algorithm>
#include <utility>

namespace rainbench::bench {
namespace {

// An H100 chooses its clock every 0.1 s, and its die takes some tenths of a second to warm or cool.
constexpr double warming_seconds = 0.7;
constexpr double watching_seconds = 0.25;
constexpr double margin_seconds = 0.12;
constexpr double longest_heating_seconds = 1.25;

// Its step is 0.75 %, and its probe reads up to half of that slow for 0.1 s at a time.
constexpr double least_step_up = 1.0037;
constexpr double least_step_down = 1.0056;

}  // namespace

WarmSpeed::WarmSpeed(std::function<double()> probe, std::function<void()> heat, std::function<double()> now)
    : probe_(std::move(probe)), heat_(std::move(heat)), now_(std::move(now)) {}

bool WarmSpeed::is_a_step_from(double probe_time) const {
  if (!warm_time_) return false;
  const double ratio = probe_time / *warm_time_;
  return ratio * least_step_up < 1 || (ratio > least_step_down && ratio < largest_step_down);
}

bool WarmSpeed::restore(double probe_time, double best_time) {
  if (heated_ && !is_a_step_from(probe_time)) return false;
  if (!std::exchange(heated_, true)) {
    for (const double start = now_(); now_() - start < warming_seconds;) heat_();
    adopt_speed_under_heat();
  } else if (!heat_until_back()) {
    adopt_speed_under_heat();
  }
  if (warm_time_ > best_time * largest_step_down) warm_time_.reset();
  return true;
}

bool WarmSpeed::heat_until_back() {
  const double start = now_();
  for (double last_away = start; now_() - last_away < margin_seconds;) {
    if (is_a_step_from(heat_and_probe())) last_away = now_();
    if (last_away - start >= longest_heating_seconds) return false;
  }
  return true;
}

void WarmSpeed::adopt_speed_under_heat() {
  double shortest = heat_and_probe();
  for (const double start = now_(); now_() - start < watching_seconds;)
    shortest = std::min(shortest, heat_and_probe());
  warm_time_ = shortest;
}

double WarmSpeed::heat_and_probe() {
  heat_();
  return probe_();
}

}  // namespace rainbench::bench
