#include "reference/answers.h"
#include "reference/numerics/hash.h"
#include "support/lists.h"

namespace rainbench::reference {
namespace {

struct LensLayer {
  std::uint32_t number;
  double cells;
  double share;
};
constexpr std::array<LensLayer, 3> painting_order{{{2, 21, 0.85}, {1, 12, 1}, {0, 7, 1}}};

// What the pixels of one row share in a cell.
struct Drop {
  Drop() = default;
  Drop(const LensParams& params, const LensLayer& layer, std::uint32_t cell_x, std::uint32_t cell_y,
       Bounded g_y)
      : cell{cell_x, cell_y} {
    const Bounded e = Bounded(params.edge) * layer.cells;
    const Words v = hash(cell_x, cell_y, layer.number, params.seed);
    const Bounded full = min(mix(0.14, 0.4, Bounded(unit(v.z)) * unit(v.w)), 0.5 - e);
    size = full * sat((Bounded(params.wetness) * layer.share - Bounded(unit(v.x)) * 0.95) * 5);
    const Bounded room = 0.5 - e - full;
    centre = {cell_x + 0.5 + (2 * hi(v.y) - 1) * room, cell_y + 0.5 + (2 * lo(v.y) - 1) * room};
    outer = size + e;
    edge = 2 * e;
    d_y = (g_y - centre.y) / outer;
    formed = sat(size / (1.5 * e));
  }

  // Then the mask is exactly 0, which spares most pixels the bounded arithmetic.
  [[nodiscard]] bool surely_misses(const Point& g) const {
    const double far = 1.01 * outer.high() + 2 * (g.x.error + g.y.error + centre.x.error + centre.y.error);
    const double x = g.x.value - centre.x.value, y = g.y.value - centre.y.value;
    return size.is_exactly(0) || x * x + y * y > far * far;
  }

  std::pair<std::uint32_t, std::uint32_t> cell{UINT32_MAX, UINT32_MAX};
  Bounded size, outer, edge, formed, d_y;
  Point centre;
};

// The definition's g in a layer, by a pixel's x and by its y.
struct CellCoordinates {
  CellCoordinates(const Canvas& canvas, const LensLayer& layer) {
    const auto in_cells = [&](Bounded p) { return p * layer.cells / canvas.frame.height(); };
    for (std::uint32_t x = 0; x < canvas.frame.width(); ++x)
      across.push_back(in_cells(canvas.centre(x, 0).x));
    for (std::uint32_t y = 0; y < canvas.frame.height(); ++y) down.push_back(in_cells(canvas.centre(0, y).y));
  }

  std::vector<Bounded> across, down;
};

struct Glasses {
  const Canvas& canvas;
  const LensParams& params;
  SoftCopies copies;
  CopySpan span;
  Bounded reach = params.reach, height = canvas.frame.height(),
          opacity = canvas.math().narrow(params.opacity);
  std::vector<CellCoordinates> coordinates =
      mapped(painting_order, [&](const LensLayer& layer) { return CellCoordinates(canvas, layer); });

  [[nodiscard]] Rgb sample_copy(const Grid<Texel<4>>& copy, const Point& q, double factor) const {
    const Point at = span == CopySpan::as_defined ? Point{q.x * (1 / factor), q.y * (1 / factor)}
                                                  : Point{q.x * copy.width() / canvas.frame.width(),
                                                          q.y * copy.height() / canvas.frame.height()};
    return sample(copy.size(), at, canvas, [&](std::uint32_t x, std::uint32_t y) {
      const Texel<4>& texel = copy.at(x, y);
      return Rgb{texel[0], texel[1], texel[2]};
    });
  }

  [[gnu::flatten]] void paint_drop(Rgb& out, const Point& p, const Point& g, const Drop& drop) const {
    const Point d{(g.x - drop.centre.x) / drop.outer, drop.d_y};
    const Bounded rho = length(d.x, d.y);
    const Bounded mask = smooth((1 - rho) * drop.outer / drop.edge) * drop.formed;
    if (mask.is_exactly(0)) return;

    const Bounded push = mask * reach * height;
    const Point q{p.x - d.x * push, p.y - d.y * push};
    const Rgb near = sample_copy(copies.quarter, q, 4);
    const Rgb far = sample_copy(copies.sixteenth, q, 16);
    const ColourMath math = canvas.math();
    const Bounded shade = math.times(math.ease(2 * rho - 0.5), math.narrow(mask));
    const Bounded light = math.blend(math.narrow(1.08), math.narrow(0.8), shade);
    const Bounded cover = math.times(opacity, math.narrow(mask));
    for (std::size_t c = 0; c < 3; ++c)
      out[c] = math.blend(out[c], math.times(math.blend(near[c], far[c], math.narrow(0.6)), light), cover);
  }

  // `latest` holds the drop that each layer met last.
  [[nodiscard]] Rgb shade(std::uint32_t x, std::uint32_t y, std::array<Drop, 3>& latest) const {
    Rgb out = canvas.own(x, y);
    for (std::size_t layer = 0; layer < painting_order.size(); ++layer) {
      const Point g{coordinates[layer].across[x], coordinates[layer].down[y]};
      Drop& drop = latest[layer];
      // On a cell's border the kernel may take either cell. Drops end there, so the other adds only to the
      // bound.
      for (auto j = static_cast<std::uint32_t>(g.y.low()); j <= g.y.high(); ++j) {
        for (auto i = static_cast<std::uint32_t>(g.x.low()); i <= g.x.high(); ++i) {
          if (drop.cell != std::pair(i, j)) drop = Drop(params, painting_order[layer], i, j, g.y);
          if (!drop.surely_misses(g)) paint_drop(out, canvas.centre(x, y), g, drop);
        }
      }
    }
    return out;
  }
};

}  // namespace

Expected lens(const Canvas& canvas, const LensParams& params, CopySpan span) {
  const Glasses glasses{canvas, params, soft_copies(canvas), span};
  return paint("lens", canvas, [&, latest = std::array<Drop, 3>()](std::uint32_t x, std::uint32_t y) mutable {
    return glasses.shade(x, y, latest);
  });
}

}  // namespace rainbench::reference
