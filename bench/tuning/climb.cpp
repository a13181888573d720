#include "bench/tuning/climb.h"

#include <algorithm>
#include <array>
#include <set>

namespace rainbench::bench {

using kernels::Shape;

std::vector<Shape> neighbours_of(const kernels::Tunable& tunable, const Shape& shape) {
  // Powers of two, for the patch's width, the patches and the runs. Those that change the most come first.
  using Step = std::array<int, 5>;
  constexpr std::array<Step, 8> steps{{{0, 1, 0, 0, 0},
                                       {0, 0, 1, 0, 0},
                                       {0, 0, 0, 1, 0},
                                       {0, 0, 0, 0, 1},
                                       {1, -1, 1, 0, 0},
                                       {1, 0, 0, -1, 1},
                                       {0, 1, 0, -1, 0},
                                       {0, 0, 1, 0, -1}}};
  std::vector<Shape> near;
  for (const Step& step : steps) {
    for (const int way : {-1, 1}) {
      Shape& next = near.emplace_back(shape);
      const std::array counts{&next.patch_width, &next.patches.front(), &next.patches.back(),
                              &next.runs.front(), &next.runs.back()};
      for (std::size_t i = 0; i < counts.size(); ++i) *counts[i] = (*counts[i] << (1 + way * step[i])) / 2;
    }
  }
  for (const std::uint32_t band : {0, 64, 128, 512}) near.emplace_back(shape).band = band;
  std::erase_if(near, [&](const Shape& next) { return next == shape || !tunable.takes(next); });
  return near;
}

std::vector<TriedShape> climb(const kernels::Tunable& tunable, double least_gain,
                              const std::function<std::optional<double>(const Shape&)>& measure,
                              const std::function<bool()>& time_is_up) {
  std::vector<TriedShape> tried;
  std::set<Shape> seen{tunable.usual};
  TriedShape best{tunable.usual};
  for (;;) {
    const std::vector<Shape> near = neighbours_of(tunable, best.shape);
    const auto next = std::ranges::find_if(near, [&](const Shape& shape) { return !seen.contains(shape); });
    if (next == near.end() || time_is_up()) break;
    seen.insert(*next);
    const std::optional<double> ratio = measure(*next);
    if (!ratio) continue;
    tried.push_back({*next, *ratio});
    if (*ratio < best.ratio * (1 - least_gain)) best = tried.back();
  }
  std::ranges::stable_sort(tried, {}, &TriedShape::ratio);
  return tried;
}

}  // namespace rainbench::bench
