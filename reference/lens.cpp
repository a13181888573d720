#include "reference/answers.h"
#include "reference/numerics/hash.h"

namespace rainbench::reference {
namespace {

struct LensLayer {
  std::uint32_t number;
  double cells;
  double share;
};
constexpr std::array<LensLayer, 3> painting_order{{{2, 21, 0.85}, {1, 12, 1}, {0, 7, 1}}};

struct Glasses {
  const Canvas& canvas;
  const LensParams& params;
  SoftCopies copies;
  CopySpan span;

  [[nodiscard]] Rgb sample_copy(const Grid<Texel<4>>& copy, const Point& q, double factor) const {
    const Point at = span == CopySpan::as_defined ? Point{q.x * (1 / factor), q.y * (1 / factor)}
                                                  : Point{q.x * copy.width() / canvas.frame.width(),
                                                          q.y * copy.height() / canvas.frame.height()};
    return sample(copy.size(), at, canvas, [&](std::uint32_t x, std::uint32_t y) {
      const Texel<4>& texel = copy.at(x, y);
      return Rgb{texel[0], texel[1], texel[2]};
    });
  }

  void paint_drop(Rgb& out, const Point& p, const Point& g, const LensLayer& layer, std::uint32_t cell_x,
                  std::uint32_t cell_y) const {
    const Bounded e = Bounded(params.edge) * layer.cells;
    const Words v = hash(cell_x, cell_y, layer.number, params.seed);
    const Bounded full = min(mix(0.14, 0.4, Bounded(unit(v.z)) * unit(v.w)), 0.5 - e);
    const Bounded size = full * sat((Bounded(params.wetness) * layer.share - Bounded(unit(v.x)) * 0.95) * 5);
    if (size.is_exactly(0)) return;
    const Bounded room = 0.5 - e - full;
    const Point centre{cell_x + 0.5 + (2 * hi(v.y) - 1) * room, cell_y + 0.5 + (2 * lo(v.y) - 1) * room};
    const Point d{(g.x - centre.x) / (size + e), (g.y - centre.y) / (size + e)};
    const Bounded rho = length(d.x, d.y);
    const Bounded mask = smooth((1 - rho) * (size + e) / (2 * e)) * sat(size / (1.5 * e));
    if (mask.is_exactly(0)) return;

    const Bounded push = mask * params.reach * canvas.frame.height();
    const Point q{p.x - d.x * push, p.y - d.y * push};
    const Rgb near = sample_copy(copies.quarter, q, 4);
    const Rgb far = sample_copy(copies.sixteenth, q, 16);
    const ColourMath math = canvas.math();
    const Bounded shade = math.times(math.ease(2 * rho - 0.5), math.narrow(mask));
    const Bounded light = math.blend(math.narrow(1.08), math.narrow(0.8), shade);
    const Bounded cover = math.times(math.narrow(params.opacity), math.narrow(mask));
    for (std::size_t c = 0; c < 3; ++c)
      out[c] = math.blend(out[c], math.times(math.blend(near[c], far[c], math.narrow(0.6)), light), cover);
  }

  [[nodiscard]] Rgb shade(std::uint32_t x, std::uint32_t y) const {
    const Point p = canvas.centre(x, y);
    Rgb out = canvas.own(x, y);
    for (const LensLayer& layer : painting_order) {
      const Point g{p.x * layer.cells / canvas.frame.height(), p.y * layer.cells / canvas.frame.height()};
      // On a cell's border the kernel may take either cell. Drops end there, so the other adds only to the
      // bound.
      for (auto j = static_cast<std::uint32_t>(g.y.low()); j <= g.y.high(); ++j) {
        for (auto i = static_cast<std::uint32_t>(g.x.low()); i <= g.x.high(); ++i)
          paint_drop(out, p, g, layer, i, j);
      }
    }
    return out;
  }
};

}  // namespace

Expected lens(const Canvas& canvas, const LensParams& params, CopySpan span) {
  const Glasses glasses{canvas, params, soft_copies(canvas), span};
  return paint("lens", canvas, [&](std::uint32_t x, std::uint32_t y) { return glasses.shade(x, y); });
}

}  // namespace rainbench::reference
