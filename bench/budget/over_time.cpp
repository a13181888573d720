#include "bench/budget/over_time.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "bench/timing/statistics.h"

namespace rainbench::bench {

reports::Played time_frames(std::uint32_t frames, const std::function<double(std::uint32_t)>& time_of) {
  reports::Played played;
  for (std::uint32_t frame = 0; frame < frames; ++frame) played.times.push_back(time_of(frame));
  for (std::set<std::uint32_t> retaken;;) {
    played.peak = static_cast<std::uint32_t>(std::ranges::max_element(played.times) - played.times.begin());
    if (!retaken.insert(played.peak).second) return played;
    double& time = played.times[played.peak];
    time = median(std::array{time, time_of(played.peak), time_of(played.peak)});
  }
}

reports::Sustained sustain(double seconds, const std::function<double()>& take,
                           const std::function<void()>& alive, const std::function<double()>& now) {
  constexpr double stretches = 120;
  constexpr double longest_silence = 0.25;
  reports::Sustained run{.window = std::min(60.0, seconds / 2)};
  std::vector<double> first;
  std::vector<double> last;
  std::vector<double> stretch;
  const double start = now();
  for (double spent = 0, stretch_start = 0, told = 0; spent < seconds;) {
    const double time = take();
    if (spent < run.window) first.push_back(time);
    spent = now() - start;
    if (spent > seconds - run.window) last.push_back(time);
    stretch.push_back(time);
    if (spent >= told + longest_silence) {
      alive();
      told = spent;
    }
    // A few samples alone would pass a hiccup off as the lowest speed.
    const bool complete =
        spent >= stretch_start + seconds / stretches && stretch.size() >= fewest_for_interval;
    if (complete || (spent >= seconds && run.times.empty())) {
      run.seconds.push_back(spent);
      run.times.push_back(median(stretch));
      stretch.clear();
      stretch_start = spent;
    }
  }
  run.first = median(first);
  const Estimate at_end = estimate_median(last);
  run.last = at_end.value;
  run.last_high = at_end.high;
  return run;
}

}  // namespace rainbench::bench
