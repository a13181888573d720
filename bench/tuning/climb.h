#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/tuning/tunables.h"

namespace rainbench::bench {

struct TriedShape {
  kernels::Shape shape;
  double ratio = 1;  // its time over the usual shape's
};

// Those one step away that the shader takes: a count halved or doubled, pixels moved between counts, or
// another band.
std::vector<kernels::Shape> neighbours_of(const kernels::Tunable& tunable, const kernels::Shape& shape);

// Goes from the usual shape to any neighbour that is faster by the share `least_gain`, until none is or the
// time is up. `measure` gives nothing for a shape that must not be used. Returns all that it measured,
// fastest first.
std::vector<TriedShape> climb(const kernels::Tunable& tunable, double least_gain,
                              const std::function<std::optional<double>(const kernels::Shape&)>& measure,
                              const std::function<bool()>& time_is_up);

}  // namespace rainbench::bench
