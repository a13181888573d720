#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "bench/timing/sampler.h"

namespace rainbench::bench {

// A GPU slows its clock when idle, and speeds it up in steps that are further apart than a row is long. Times
// on such a step look settled, so only a probe with a known best time can tell it from full speed.
class ClockWatch {
 public:
  // `probe` loads the device briefly and gives the time that took. The caller keeps the device busy from now
  // on.
  explicit ClockWatch(std::function<double()> probe, std::function<double()> now = steady_seconds);

  // Loads the device until it is as fast as it has been. A device that does not get there, as a hot one may
  // not, is held to its present speed from then on. Returns whether it had to wait.
  bool await_full_speed();

  // After a few waits in vain. Such a clock is neither waited for nor chased with second measurements.
  [[nodiscard]] bool wanders() const;

  // Calls `measure` at full speed, and once more if the speed changed meanwhile. False if it did so again.
  // `after_waiting` may redo what was sized at a lower speed.
  bool at_steady_speed(const std::function<void()>& after_waiting, const std::function<void()>& measure);

  // The share of its best speed that the device is held to, if it has fallen short of that.
  [[nodiscard]] std::optional<double> reduced_speed() const;

  // The probe's last time.
  [[nodiscard]] double latest() const { return latest_; }

 private:
  double read();

  std::function<double()> probe_;
  std::function<double()> now_;
  double rising_until_;
  int waits_in_vain_ = 0;
  double latest_ = HUGE_VAL;
  double expected_ = HUGE_VAL;
  double best_ = HUGE_VAL;
};

}  // namespace rainbench::bench
