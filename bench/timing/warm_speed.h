#pragma once

#include <functional>
#include <optional>

namespace rainbench::bench {

// A chip whose probe slows by more than this is idle or throttled. ClockWatch waits for it to recover, and
// WarmSpeed does not heat it.
constexpr double largest_step_down = 1.015;

// A chip's clock may take a small step at some temperature, so a row's time would depend on what ran before
// it, and on the room. This finds the speed of the warm chip, and brings the chip back to it by load alone.
class WarmSpeed {
 public:
  // `probe` is the one of ClockWatch. `heat` loads the whole device briefly.
  WarmSpeed(std::function<double()> probe, std::function<void()> heat, std::function<double()> now);

  // Given the probe's time at full speed, and its best so far. Heats the chip if it is a step away, and the
  // first time to find out. Returns whether it did. A chip that does not come back is held to the speed that
  // the heat gave.
  bool restore(double probe_time, double best_time);

  [[nodiscard]] bool is_a_step_from(double probe_time) const;

 private:
  bool heat_until_back();
  void adopt_speed_under_heat();
  double heat_and_probe();

  std::function<double()> probe_;
  std::function<void()> heat_;
  std::function<double()> now_;
  bool heated_ = false;
  std::optional<double> warm_time_;  // none for a chip that throttles
};

}  // namespace rainbench::bench
