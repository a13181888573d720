#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "conformance/claims/blobs.h"
#include "conformance/claims/claim.h"
#include "conformance/inputs.h"

namespace rainbench::conformance {
namespace {

// Coverage is the difference of two stored halves below 1, each within an ULP.
constexpr double coverage_error = 0x1p-10;

// How much of each pixel the drops cover. Red and green are opposite one-pixel checkers, so they blur to the
// same grey, and whatever a drop paints cancels in their difference. Sides must be multiples of 16.
Plane coverage(const Kernel& kernel, Extent size, const std::string& settings) {
  const auto checker = [](std::uint32_t x, std::uint32_t y) {
    const auto odd = static_cast<float>((x + y) % 2);
    return Rgba{odd, 1 - odd, 0, 1};
  };
  const Image image =
      kernel.render("opacity=1 " + settings, {.frame = painted_frame(size, Format::rgba16f, checker)});
  return repainted(image, [](const Rgba& texel) { return 1 - std::abs(texel[0] - texel[1]); });
}

// A drop that left its cell would be cut off at the border: a step steeper than any soft edge.
void drops_stay_in_their_cells(Trial& trial, const Kernel& kernel) {
  constexpr std::uint32_t height = 336;
  constexpr double edge_pixels = 2 * 0.016 * height;
  constexpr double layers = 3;
  const Plane covered = coverage(kernel, {3 * height, height}, "edge=0.016");
  const auto on_every_grid = [](std::uint32_t at) { return at % height == 0 || at % height == height - 1; };
  double steepest = 0;
  double most_on_border = 0;
  double most = 0;
  for (std::uint32_t y = 0; y < covered.height(); ++y) {
    for (std::uint32_t x = 0; x < covered.width(); ++x) {
      const double here = covered.at(x, y);
      if (x > 0) steepest = std::max(steepest, std::abs(here - covered.at(x - 1, y)));
      if (y > 0) steepest = std::max(steepest, std::abs(here - covered.at(x, y - 1)));
      if (on_every_grid(x) || on_every_grid(y)) most_on_border = std::max(most_on_border, here);
      most = std::max(most, here);
    }
  }
  trial.expect_near("the fullest coverage", most, 1, coverage_error);
  // A smooth step's slope is at most 1.5, and it stays below 3t^2.
  trial.expect_near("the steepest step", steepest, 0, layers * 1.5 / edge_pixels + 2 * coverage_error);
  trial.expect_near("coverage half a pixel from a border", most_on_border, 0,
                    layers * 3 * std::pow(0.5 / edge_pixels, 2) + coverage_error);
}

// No pixel dries as the wetness rises, so drops grow in place; and few are born in any small step.
void drops_appear_one_by_one(Trial& trial, const Kernel& kernel) {
  constexpr Extent size{176, 176};
  constexpr int small_steps = 20;
  Plane before(size);
  int steps_with_births = 0;
  for (int step = 1; step <= small_steps + 5; ++step) {
    const double wetness = step <= small_steps ? step * 0.002 : (step - small_steps) * 0.2;
    const Plane now = coverage(kernel, size, fmt::format("wetness={}", wetness));
    double most_lost = 0;
    for (std::size_t i = 0; i < size.pixels(); ++i) {
      most_lost = std::max<double>(most_lost, before.texels()[i] - now.texels()[i]);
    }
    trial.expect_near(fmt::format("coverage lost at wetness {:g}", wetness), most_lost, 0,
                      2 * coverage_error);
    if (step <= small_steps) {
      const std::vector<Blob> drops = find_blobs(now, coverage_error);
      const auto born = std::count_if(drops.begin(), drops.end(), [&](const Blob& drop) {
        return std::none_of(drop.begin(), drop.end(),
                            [&](Pixel p) { return before.at(p.x, p.y) > coverage_error; });
      });
      // Of 634 cells, 1.2 are due in each step.
      trial.expect_between("the number of drops born in one step", static_cast<double>(born), 0, 6);
      steps_with_births += born > 0 ? 1 : 0;
    }
    before = now;
  }
  trial.expect_between("the number of steps with a new drop", steps_with_births, 8, small_steps);
}

struct LoneDrop {
  Vec2 centre;
  double outer = 0;  // the radius of a tenth's coverage
  double inner = 0;  // and of nine tenths'
};

// The radius of the pixels above `level`, if they form a disc around `centre`.
std::optional<double> disc_radius(const Plane& covered, const Blob& blob, Vec2 centre, double level) {
  double area = 0;
  double farthest = 0;
  for (const Pixel pixel : blob) {
    if (covered.at(pixel.x, pixel.y) <= level) continue;
    ++area;
    farthest = std::max(farthest, std::hypot(pixel.x + 0.5 - centre[0], pixel.y + 0.5 - centre[1]));
  }
  const double radius = std::sqrt(area / std::numbers::pi);
  return area > 0 && farthest < radius + 0.5 ? std::optional(radius) : std::nullopt;
}

constexpr Extent sparse_size{1008, 672};
constexpr double sparse_edge = 0.006;
std::string sparse_settings() { return fmt::format("wetness=0.22 edge={}", sparse_edge); }

// The opaque drops that overlap no other, from the smallest.
std::vector<LoneDrop> lone_drops(const Kernel& kernel) {
  const Plane covered = coverage(kernel, sparse_size, sparse_settings());
  std::vector<LoneDrop> drops;
  for (const Blob& blob : find_blobs(covered, 0.01)) {
    const Vec2 centre = centre_of(blob);
    const auto radius = [&](double level) { return disc_radius(covered, blob, centre, level); };
    if (radius(0.01) && radius(0.1) && radius(0.9) && radius(1 - coverage_error)) {
      drops.push_back({centre, *radius(0.1), *radius(0.9)});
    }
  }
  std::ranges::sort(drops, {}, &LoneDrop::outer);
  return drops;
}

void drops_have_one_edge_width(Trial& trial, const Kernel& kernel) {
  const std::vector<LoneDrop> drops = lone_drops(kernel);
  if (drops.size() < 5) return trial.fail(fmt::format("only {} round drops stand alone", drops.size()));
  trial.expect(drops.back().outer > 2 * drops.front().outer, "the drops are too alike in size to tell");
  // A smooth step rises from 0.1 to 0.9 in 0.6084 of its width. Counting pixels finds a radius to half a
  // pixel.
  const double width = 0.6084 * 2 * sparse_edge * sparse_size.height;
  for (const LoneDrop& drop : drops) {
    trial.expect_near(fmt::format("the edge of a drop of radius {:.1f}", drop.outer), drop.outer - drop.inner,
                      width, 0.5);
  }
  trial.note(fmt::format("{} drops of radius {:.1f} to {:.1f} pixels", drops.size(), drops.front().outer,
                         drops.back().outer));
}

// Four squares meet behind the largest drop: the right ones have red, the lower ones green.
void a_drop_flips_a_checker(Trial& trial, const Kernel& kernel) {
  const std::vector<LoneDrop> drops = lone_drops(kernel);
  if (drops.empty()) return trial.fail("no round drop stands alone");
  const LoneDrop& drop = drops.back();
  const auto checker = [&](std::uint32_t x, std::uint32_t y) {
    const auto even_square = [](double offset) { return std::fmod(offset + 2000, 200) < 100 ? 1.0F : 0.0F; };
    return Rgba{even_square(x + 0.5 - drop.centre[0]), even_square(y + 0.5 - drop.centre[1]), 1, 1};
  };
  const Image image =
      kernel.render(sparse_settings(), {.frame = painted_frame(sparse_size, Format::rgba16f, checker)});
  for (const double right : {-0.6, 0.6}) {
    for (const double down : {-0.6, 0.6}) {
      const Rgba seen = image.at(static_cast<std::uint32_t>(drop.centre[0] + right * drop.inner),
                                 static_cast<std::uint32_t>(drop.centre[1] + down * drop.inner));
      trial.expect_near("the red of the opposite square", seen[0] / seen[2], right > 0 ? 0 : 1, 0.4);
      trial.expect_near("the green of the opposite square", seen[1] / seen[2], down > 0 ? 0 : 1, 0.4);
    }
  }
}

}  // namespace

Claims lens_claims() {
  return {{"lens", "drops-stay-in-their-cells", drops_stay_in_their_cells},
          {"lens", "drops-appear-one-by-one", drops_appear_one_by_one},
          {"lens", "drops-have-one-edge-width", drops_have_one_edge_width},
          {"lens", "a-drop-flips-a-checker", a_drop_flips_a_checker}};
}

}  // namespace rainbench::conformance
