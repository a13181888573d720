#include "reference/image/builtin.h"
#include "reference/image/paint.h"
#include "reference/numerics/storage.h"
#include "support/parallel.h"

namespace rainbench {
namespace paint {
namespace {

constexpr std::uint32_t texture_side = 512;
constexpr Extent texture_size{texture_side, texture_side};
constexpr std::uint32_t book_pages = 8;

using Slopes = Grid<std::array<float, 2>>;  // the x and y of the normal

// Visits each texel of a box around (x, y) with its offset from there. Wrapping is what makes a texture
// seamless.
template <class Texel, class Visit>
void around(Grid<Texel>& grid, float x, float y, float half_width, float above, float below, Visit visit) {
  for (auto row = static_cast<int>(std::floor(y - above)); static_cast<float>(row) <= y + below; ++row) {
    for (auto column = static_cast<int>(std::floor(x - half_width));
         static_cast<float>(column) <= x + half_width; ++column) {
      visit(grid.at(static_cast<std::uint32_t>(column) % texture_side,
                    static_cast<std::uint32_t>(row) % texture_side),
            static_cast<float>(column) - x, static_cast<float>(row) - y);
    }
  }
}

// Rises from the middle of a body of water, and returns to 0 over some texels at its rim.
float steepness(float share_of_radius, float radius) {
  return ease((1 - share_of_radius) * radius / (4 + 0.2F * radius)) * clamp01(0.25F + radius / 24) * 1.2F;
}

// `stretch` draws the top out into a tear, and `lean` bends it.
void add_drop(Slopes& slopes, float x, float y, float radius, float stretch, float lean) {
  around(slopes, x, y, radius * 1.5F, radius * stretch, radius, [&](auto& slope, float right, float down) {
    const float v = down / (down < 0 ? radius * stretch : radius);
    const float u = (right / radius - lean * v * v) * (1 + 0.35F * (stretch - 1) * ease(-v));
    const float steep = steepness(std::sqrt(u * u + v * v), radius);
    slope[0] += u * steep;
    slope[1] += v * steep;
  });
}

// A wavering rivulet that thins out above (x, y).
void add_trail(Slopes& slopes, float x, float y, float half_width, float length, float waver) {
  around(slopes, x, y, half_width + 4, length, 0, [&](auto& slope, float right, float down) {
    const float left_behind = clamp01(-down / length);
    const float width = half_width * (1 - 0.4F * left_behind);
    const float u = (right - 3.5F * wave(waver + (y + down) / 90)) / width;
    slope[0] += u * steepness(std::abs(u), width) * 1.7F * ease(-down / 16) * ease(2.5F * (1 - left_behind));
  });
}

NormalPage draw_page(std::uint32_t page) {
  constexpr std::uint32_t cells = 7;
  constexpr float cell = static_cast<float>(texture_side) / cells;
  Slopes slopes(texture_size);
  for (std::uint32_t index = 0; index < cells * cells; ++index) {
    const std::uint32_t column = index % cells, row = index / cells;
    const Dice place = roll(column, row, 20), look = roll(column, row, 21), bead = roll(column, row, 22);
    const float x = (static_cast<float>(column) + 0.5F * static_cast<float>(row % 2) + 0.4F * place.a) * cell;
    const float y = (static_cast<float>(row) + 0.4F * place.b) * cell;
    // Each drop swells, runs and drains once in the book, so the last page leads into the first.
    const float life = fraction(static_cast<float>(page) / book_pages + place.c);
    const float full = 12 + 17 * look.a, run = look.b < 0.55F ? 26 * life : 3 * life;
    const float radius = full * (0.55F + 0.45F * ease(life * 3) * ease((1.05F - life) * 4));
    add_drop(slopes, x, y + run, radius, 1.05F + run / 32 + 0.2F * look.c, 0.22F * wave(life + look.d));
    if (look.b < 0.55F) {
      add_trail(slopes, x, y + run - radius, 6 + 0.2F * full, 30 + 4 * run * (0.5F + look.c), look.d);
    }
    add_drop(slopes, x + cell * (0.4F + 0.2F * bead.a), y + cell * (bead.b - 0.5F) * 0.6F,
             8 + 3 * bead.c + wave(life + bead.d), 1.1F, 0);
  }
  return repainted(slopes, [](const auto& slope) {
    // Where waters overlap, this keeps the sum inside the unit circle without a crease.
    const float length_squared = squared(slope[0]) + squared(slope[1]);
    const float scale = 1 / std::sqrt(std::sqrt(1 + 1.2F * squared(length_squared)));
    const auto code = [](float value) { return reference::to_unorm8(0.5F + 0.5F * value); };
    return Rgba8{code(slope[0] * scale), code(slope[1] * scale),
                 code(std::sqrt(1 - length_squared * squared(scale))), 255};
  });
}

StreakTexture draw_streaks() {
  Plane sum(texture_size);
  for (std::uint32_t index = 0; index < 420; ++index) {
    const Dice dice = roll(index, 0, 30);
    const float half_length = 14 + 34 * dice.c, brightness = 0.2F + 0.7F * squared(dice.d);
    around(sum, dice.a * texture_side, dice.b * texture_side, 2, half_length, half_length,
           [&](float& texel, float right, float down) {
             texel += brightness * ease(1 - std::abs(right) / 1.3F) * ease(1 - std::abs(down) / half_length);
           });
  }
  return repainted(sum, reference::to_unorm8);
}

}  // namespace
}  // namespace paint

FlipBook builtin_flip_book() {
  FlipBook book(paint::book_pages);
  parallel_for(book.size(),
               [&](std::size_t page) { book[page] = paint::draw_page(static_cast<std::uint32_t>(page)); });
  return book;
}

StreakTexture builtin_streaks() { return paint::draw_streaks(); }

}  // namespace rainbench
