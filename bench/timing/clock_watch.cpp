#include "bench/timing/clock_watch.h"

#include <algorithm>

#include "reports/verdict/clock.h"

namespace rainbench::bench {
namespace {

// An H100 takes a step every 0.2 s, and two or three of them from idle.
constexpr double first_load_seconds = 0.7;
constexpr double step_seconds = 0.25;
constexpr double patience_seconds = 1;

bool slower_than(double time, double other) { return time > other * reports::clock_dropped; }

}  // namespace

ClockWatch::ClockWatch(std::function<double()> probe, std::function<double()> now)
    : probe_(std::move(probe)), now_(std::move(now)), rising_until_(now_() + first_load_seconds) {}

double ClockWatch::read() {
  latest_ = probe_();
  // A speed never seen before may not be the last step.
  if (std::isfinite(best_) && slower_than(best_, latest_))
    rising_until_ = std::max(rising_until_, now_() + step_seconds);
  best_ = std::min(best_, latest_);
  expected_ = std::min(expected_, latest_);
  return latest_;
}

bool ClockWatch::await_full_speed() {
  const double start = now_();
  for (bool waited = false;; waited = true) {
    const double time = read();
    if (wanders()) expected_ = time;
    if (now_() < rising_until_ && !wanders()) continue;
    if (now_() - start >= patience_seconds && slower_than(time, expected_)) {
      expected_ = time;
      ++waits_in_vain_;
    }
    if (!slower_than(time, expected_)) return waited;
  }
}

bool ClockWatch::wanders() const { return waits_in_vain_ >= 3; }

bool ClockWatch::at_steady_speed(const std::function<void()>& after_waiting,
                                 const std::function<void()>& measure) {
  const auto time_once = [&] {
    if (await_full_speed()) after_waiting();
    const double before = latest_;
    measure();
    const double after = read();
    return !slower_than(after, before) && !slower_than(before, after);
  };
  if (time_once()) return true;
  return !wanders() && time_once();
}

std::optional<double> ClockWatch::reduced_speed() const {
  return slower_than(expected_, best_) ? std::optional(best_ / expected_) : std::nullopt;
}

}  // namespace rainbench::bench
