#include "bench/budget/over_time.h"

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <vector>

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
                           const std::function<void(const reports::Sustained&)>& so_far,
                           const std::function<double()>& now) {
  constexpr double stretches = 120;
  constexpr double longest_silence = 0.25;
  constexpr double longest_window = 60;
  struct Sample {
    double start;
    double end;
    double time;
  };
  std::vector<Sample> early;
  std::deque<Sample> late;
  reports::Sustained run;
  const auto as_of = [&](double length) {
    reports::Sustained summed = run;
    summed.window = std::min(longest_window, length / 2);
    std::vector<double> first, last;
    for (const Sample& sample : early) {
      if (sample.start < summed.window) first.push_back(sample.time);
    }
    for (const Sample& sample : late) {
      if (sample.end > length - summed.window) last.push_back(sample.time);
    }
    summed.first = median(first);
    const Estimate at_end = estimate_median(last);
    summed.last = at_end.value;
    summed.last_high = at_end.high;
    return summed;
  };

  std::vector<double> stretch;
  const double start = now();
  for (double spent = 0, stretch_start = 0, told = 0; spent < seconds;) {
    const double time = take();
    const Sample sample{spent, now() - start, time};
    spent = sample.end;
    if (sample.start < longest_window) early.push_back(sample);
    late.push_back(sample);
    while (late.front().end < std::min(spent, seconds) - longest_window) late.pop_front();
    stretch.push_back(time);
    // A few samples alone would pass a hiccup off as the lowest speed.
    const bool enough = stretch.size() >= fewest_for_interval;
    if ((enough && spent >= stretch_start + seconds / stretches) || (spent >= seconds && run.times.empty())) {
      run.seconds.push_back(spent);
      run.times.push_back(median(stretch));
      stretch.clear();
      stretch_start = spent;
    }
    if (spent < told + longest_silence) continue;
    reports::Sustained unfinished = as_of(spent);
    if (stretch.size() >= fewest_for_interval || run.times.empty()) {
      unfinished.seconds.push_back(spent);
      unfinished.times.push_back(median(stretch));
    }
    so_far(unfinished);
    told = spent;
  }
  return as_of(seconds);
}

}  // namespace rainbench::bench
