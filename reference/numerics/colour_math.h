#pragma once

#include "reference/numerics/bounded.h"

namespace rainbench::reference {

// The operations on colours, and on the weights that meet them, in floats or in half floats.
struct ColourMath {
  bool half = false;

  // `x` after `roundings` of values up to `size`. Each may flush a denormal.
  [[nodiscard]] Bounded narrow(Bounded x, double roundings, double size) const {
    constexpr double half_ulp = 0x1p-10, least_half = 0x1p-14;
    if (!half || x.is_exactly(0) || x.is_exactly(1)) return x;
    return {x.value, x.error + roundings * (half_ulp * size + least_half)};
  }
  [[nodiscard]] Bounded narrow(Bounded x, double roundings = 1) const {
    return narrow(x, roundings, x.largest());
  }

  // These take operands that are narrow already.
  [[nodiscard]] Bounded times(Bounded a, Bounded b) const { return narrow(a * b); }
  [[nodiscard]] Bounded plus(Bounded a, Bounded b) const {
    return narrow(a + b, 1, a.largest() + b.largest());
  }
  [[nodiscard]] Bounded blend(Bounded a, Bounded b, Bounded t) const {
    if (t.is_exactly(0)) return a;
    return narrow(mix(a, b, t), 3, a.largest() * std::max(1.0, t.largest()) + b.largest() * t.largest());
  }

  [[nodiscard]] Bounded ease(Bounded x) const { return narrow(smooth(narrow(x)), 4); }
};

}  // namespace rainbench::reference
