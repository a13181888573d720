#pragma once

#include <vector>

#include "reports/render/chart.h"

namespace rainbench::reports {

bool can_show(const Axis& axis, double value);

// An axis fitted to the values that it must show, of which there is at least one.
class Ruler {
 public:
  Ruler(const Axis& axis, const std::vector<double>& values);

  // 0 at the axis's start and 1 at its end.
  [[nodiscard]] double place(double value) const { return (scaled(value) - low_) / (high_ - low_); }
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  [[nodiscard]] double scaled(double value) const;

  bool logarithmic_;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace rainbench::reports
