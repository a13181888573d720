#include <array>
#include <limits>

#include "reference/image/street.h"

namespace rainbench::paint {
namespace {

constexpr float lot_length = 7.5F, lot_depth = 14;
constexpr float shop_height = 4, storey = 3, bay = 2.5F;
constexpr Rgb haze_colour{0.05F, 0.045F, 0.095F};

struct Lot {
  std::uint32_t id = 0;
  float height = 0;
  Rgb wall;
  Rgb shop;  // black behind a shutter
  Rgb trim;
};
constexpr auto lots_a_side = static_cast<std::uint32_t>(street_end / lot_length);

constexpr auto lots = [] {
  constexpr std::array<Rgb, 4> walls{
      {{0.4F, 0.2F, 0.15F}, {0.26F, 0.28F, 0.33F}, {0.42F, 0.33F, 0.25F}, {0.2F, 0.17F, 0.2F}}};
  constexpr std::array<Rgb, 7> shops{
      {{}, {1, 0.5F, 0.16F}, {}, {0.2F, 0.65F, 0.9F}, {1, 0.7F, 0.4F}, {0.9F, 0.2F, 0.35F}, {}}};
  constexpr std::array<Rgb, 5> trims{{{}, {5, 0.25F, 0.9F}, {}, {0.15F, 2.5F, 4}, {4, 1.4F, 0.15F}}};
  std::array<Lot, std::size_t{2} * lots_a_side> all{};
  for (std::uint32_t id = 0; id < all.size(); ++id) {
    const Dice dice = roll(id, 3, 1);
    const auto storeys = static_cast<float>(2 + static_cast<int>(dice.a * 5));
    all[id] = {id, shop_height + storeys * storey + 0.8F, walls[static_cast<std::size_t>(dice.b * 4)],
               shops[(id + 6) % shops.size()], trims[(id + 4) % trims.size()]};
  }
  return all;
}();

const Lot& lot_at(bool right, float z) {
  return lots[2 * std::min(cell_of(z / lot_length), lots_a_side - 1) + (right ? 1 : 0)];
}

// A place on a wall, and the size of a pixel there.
struct WallPoint {
  float along, y;
  float width, height;

  [[nodiscard]] float in_box(float from, float to, float bottom, float top) const {
    const float upright = band(y, bottom, top, height);
    return upright == 0 ? 0 : upright * band(along, from, to, width);
  }
};

float lamp_light(bool right, float z, float distance_across_squared) {
  const float first = right ? first_right_lamp : first_left_lamp;
  const float along = (fraction((z - first) / lamp_spacing + 0.5F) - 0.5F) * lamp_spacing;
  return squared(14 / (14 + squared(along) + distance_across_squared));
}

Rgb with_window(Rgb wall, const Lot& lot, WallPoint at) {
  const std::uint32_t column = cell_of(at.along / bay), row = cell_of((at.y - shop_height) / storey);
  at.along = fraction(at.along / bay) * bay;
  at.y = fraction((at.y - shop_height) / storey) * storey;
  wall = wall * (1 + 1.2F * at.in_box(0.5F, 2, 0.62F, 0.75F) - 0.6F * at.in_box(0.5F, 2, 0.45F, 0.62F));
  const float opening = at.in_box(0.65F, 1.85F, 0.8F, 2.5F);
  if (opening == 0) return wall;

  const Dice dice = roll(column, row, lot.id + 100);
  Rgb glass = Rgb{0.004F, 0.006F, 0.013F} * (0.3F + at.y * dice.b);
  if (dice.a < 0.36F) {
    const Rgb room =
        dice.b < 0.75F ? Rgb{1, 0.42F + 0.3F * dice.b, 0.12F + 0.25F * dice.b} : Rgb{0.35F, 0.6F, 1};
    const float blind =
        band(at.y, 2.5F - 1.7F * dice.d, 3, at.height) * stripes(at.y, 0.11F, 0.55F, at.height);
    const float curtain = 1 - 0.5F * ease(std::abs(at.along - 1.25F) * 4 - 2 * dice.c);
    glass = room * ((0.12F + 1.1F * squared(dice.c)) * (at.y - 0.4F) * curtain * (1 - 0.8F * blind));
  }
  const float bars = std::max(band(at.along, 1.21F, 1.29F, at.width), band(at.y, 1.92F, 1.99F, at.height));
  return blend(wall, glass * (1 - bars), opening);
}

Rgb with_shop(Rgb wall, const Lot& lot, WallPoint at) {
  wall = blend(wall, wall * 0.3F + lot.trim * (0.035F * ease(1 - std::abs(at.y - 3.3F) * 2)),
               at.in_box(0.3F, 7.2F, 2.85F, 3.8F));
  wall += lot.trim * at.in_box(0.6F, 6.9F, 3.27F, 3.33F);
  const float opening = at.in_box(0.7F, 6.8F, 0.55F, 2.75F);
  if (opening == 0) return wall;
  if (lot.shop.r == 0) return wall * (1 - opening * (0.2F + 0.7F * stripes(at.y, 0.12F, 0.4F, at.height)));

  constexpr float shelf = 0.5F, slot = 0.17F;
  const Dice dice = roll(cell_of(at.along / slot), cell_of(at.y / shelf), lot.id);
  const float goods = dice.d < 0.7F && at.y < 2 ? stripes(at.y, shelf, 0.3F + 0.5F * dice.a, at.height) *
                                                      stripes(at.along, slot, 0.75F, at.width)
                                                : 0;
  Rgb inside = lot.shop * (0.06F + 0.11F * squared(at.y));
  inside = inside * blend(Rgb{1, 1, 1}, Rgb{dice.a, dice.b * 0.6F, dice.c} * 0.6F, goods);
  inside += lot.shop * (5 * band(at.y, 2.55F, 2.6F, at.height) * stripes(at.along, 0.76F, 0.4F, at.width));
  const float frames = std::max(stripes(at.along - 0.64F, 1.525F, 0.08F, at.width),
                                0.85F * stripes(at.y + 0.04F, shelf, 0.08F, at.height));
  return blend(wall, inside * (1 - frames), opening);
}

Rgb facade(const Lot& lot, const WallPoint& at, float lamp) {
  const Rgb light = Rgb{0.016F, 0.021F, 0.045F} + lamp_colour * (0.5F * lamp) +
                    (lot.shop + lot.trim * 0.3F) * (0.07F / (1 + squared(at.y - 3)));
  constexpr float course = 0.16F;
  const float bond = static_cast<float>(whole_below(at.y / course)) * 0.21F;
  const float mortar =
      std::max(stripes(at.y, course, 0.18F, at.height), stripes(at.along + bond, 0.42F, 0.07F, at.width));
  const float stain = 1 + 0.2F * wave(at.along * 0.37F + at.y * 0.06F + lot.height);
  const float pipe = band(at.along, 0, 0.18F, at.width);
  const float cornice = band(at.y, lot.height - 0.4F, lot.height, at.height);
  const Rgb wall = lot.wall * light * (stain * (1 - 0.55F * mortar) * (1 - 0.8F * pipe) + cornice);
  if (at.y < shop_height) return with_shop(wall, lot, at);
  return at.y < lot.height - 0.8F ? with_window(wall, lot, at) : wall;
}

Hit skyline(const Ray& ray) {
  const float clouds = noise(ray.u * 4 + 9, ray.v * 9) + 0.5F * noise(ray.u * 11, ray.v * 23);
  const Rgb sky = Rgb{0.004F, 0.007F, 0.02F} +
                  Rgb{0.1F, 0.06F, 0.14F} * ((1 + 0.3F * clouds) / (1 + 45 * squared(ray.v)));
  for (std::uint32_t rank = 0; rank < 3; ++rank) {
    const float z = 170 + 80 * static_cast<float>(rank);
    const float x = ray.u * z + 9 * static_cast<float>(rank), y = ray.height + ray.v * z;
    constexpr float block = 21;
    const Dice tower = roll(cell_of(x / block), rank, 12);
    if (y > z * (0.08F + 0.3F * tower.a) || fraction(x / block) > 0.65F + 0.3F * tower.b) continue;
    const Dice office = roll(cell_of(x / 1.5F), cell_of(y / storey), rank);
    const float pixel = ray.spread * z;
    const float lit = office.a < 0.12F + 0.3F * tower.c
                          ? stripes(x, 1.5F, 0.65F, pixel) * stripes(y, storey, 0.4F, pixel) * office.b
                          : 0;
    return {sky * (0.45F + 0.15F * static_cast<float>(rank)) +
                blend(Rgb{1, 0.6F, 0.3F}, Rgb{0.4F, 0.7F, 1}, tower.d) * (lit * 110 / z),
            z};
  }
  return {sky, std::numeric_limits<float>::infinity()};
}

}  // namespace

Rgb hazed(Rgb colour, float z) { return blend(haze_colour, colour, 1 / (1 + squared(z / 95))); }

float roof_height(float x, float z) {
  const float behind_wall = x > 0 ? x - right_wall : left_wall - x;
  return behind_wall > 0 && behind_wall < lot_depth ? lot_at(x > 0, std::abs(z)).height : 0;
}

Rgb ground_light(float x, float z) {
  const bool right = x > 0;
  const float from_wall = right ? right_wall - x : x - left_wall;
  const float doorway = ease(2 - std::abs(fraction(z / lot_length) * 4 - 2));
  const float lamps =
      lamp_light(false, z, squared(x - left_kerb - 1)) + lamp_light(true, z, squared(x - right_kerb + 1));
  return Rgb{0.04F, 0.055F, 0.11F} + lamp_colour * (0.8F * lamps) +
         lot_at(right, z).shop * (doorway * squared(clamp01(1 - from_wall / 5)));
}

Hit backdrop(const Ray& ray) {
  const bool right = ray.u > 0;
  const float wall = right ? right_wall : -left_wall;
  const float sideways = std::abs(ray.u);
  if (sideways * street_end <= wall) return skyline(ray);

  const float z = wall / sideways, y = ray.height + ray.v * z;
  if (const Lot& lot = lot_at(right, z); y < lot.height) {
    const float pixel = ray.spread * z;
    const WallPoint at{fraction(z / lot_length) * lot_length, y, pixel / sideways,
                       pixel * (1 + std::abs(ray.v) / sideways)};
    return {hazed(facade(lot, at, lamp_light(right, z, 4 + squared(y - lamp_height + 1))), z), z};
  }
  // Over this roof, the ray may still meet the gable of a taller house.
  for (std::uint32_t index = cell_of(z / lot_length) + 1; index < lots_a_side; ++index) {
    const float gable = static_cast<float>(index) * lot_length, pixel = ray.spread * gable;
    const WallPoint at{sideways * gable - wall, ray.height + ray.v * gable, pixel, pixel};
    if (at.along > lot_depth) break;
    if (const Lot& lot = lot_at(right, gable + 1); at.y < lot.height)
      return {hazed(facade(lot, at, 0), gable), gable};
  }
  return skyline(ray);
}

}  // namespace rainbench::paint
