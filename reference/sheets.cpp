#include "reference/answers.h"

namespace rainbench::reference {

Expected sheets(const Canvas& canvas, const StreakTexture& streaks, const SheetsParams& params) {
  struct Sheet {
    double scale, speed, weight;
  };
  constexpr std::array<Sheet, 3> layers{{{1, 2, 0.5}, {2, 1.4, 0.35}, {4, 0.9, 0.2}}};
  std::array<double, 256> of_code{};
  for (std::size_t code = 0; code < of_code.size(); ++code) of_code[code] = static_cast<double>(code) / 255;
  const auto streak = [&](std::uint32_t x, std::uint32_t y) {
    return Texel<1>{{{of_code[streaks.at(x, y)], 0}}};
  };

  return paint("sheets", canvas, [&](std::uint32_t x, std::uint32_t y) {
    const Point centre = canvas.centre(x, y);
    const Point p{centre.x / canvas.frame.height(), centre.y / canvas.frame.height()};
    Bounded density;
    for (const auto& [scale, speed, weight] : layers) {
      const Point u{scale * (p.x - 0.15 * p.y), scale * p.y - reduced(scale * speed * params.time)};
      density = density + weight * tile<1>(streaks.size(), u, canvas.precision, streak)[0];
    }
    return veil(canvas.math(), canvas.own(x, y), params.colour, density);
  });
}

}  // namespace rainbench::reference
