#include <array>
#include <map>
#include <string_view>

#include "reference/image/street.h"

namespace rainbench::paint {
namespace {

constexpr Rgb iron{0.003F, 0.004F, 0.006F};
constexpr Rgb neon_pink{1, 0.04F, 0.25F}, neon_cyan{0.03F, 0.55F, 1}, neon_amber{1, 0.3F, 0.02F};
constexpr Rgb neon_green{0.04F, 1, 0.35F}, neon_violet{0.35F, 0.08F, 1}, tail_red{1, 0.015F, 0.008F};

// A letter's tubes as runs of xy digits, on a grid 4 wide and 6 high.
std::string_view tubes_of(char letter) {
  static const std::map<char, std::string_view> alphabet{{'A', "002640 1232"},
                                                         {'B', "00063645443303 3342413000"},
                                                         {'C', "4130100105163645"},
                                                         {'E', "40000646 0333"},
                                                         {'F', "000646 0333"},
                                                         {'H', "0006 4046 0343"},
                                                         {'I', "2026 1030 1636"},
                                                         {'L', "060040"},
                                                         {'N', "00064046"},
                                                         {'O', "100105163645413010"},
                                                         {'R', "00063645443303 2340"},
                                                         {'T', "2026 0646"}};
  return alphabet.at(letter);
}

// Draws on one plane across the street, with x counted from `x`.
struct Stage {
  Props& props;
  float x;
  float z;

  void box(Point from, Point to, float radius, Rgb colour, Rgb sheen = {}) const {
    props.cutouts.push_back(
        {{x + from.x, from.y}, {x + to.x, to.y}, radius, z, hazed(colour, z), false, sheen});
  }
  void line(Point from, Point to, float radius, Rgb colour) const {
    props.cutouts.push_back({{x + from.x, from.y}, {x + to.x, to.y}, radius, z, hazed(colour, z), true, {}});
  }
  void glow(Point centre, Point reach, Rgb colour, float streak) const {
    props.glows.push_back({{x + centre.x, centre.y}, reach, z, colour, streak});
  }
  void tube(Point from, Point to, float radius, Rgb colour) const {
    line(from, to, radius, colour * 9 + Rgb{0.12F, 0.12F, 0.12F});
  }
};

// `inward` is the way to the middle of the road: 1 or -1.
void add_lamp(const Stage& stage, float inward) {
  const Point head{1.5F * inward, lamp_height};
  stage.line({0, 0}, {0, lamp_height - 0.4F}, 0.06F, iron);
  stage.box({-0.07F, 0.04F}, {0.07F, 1}, 0.04F, iron, lamp_colour * 0.012F);
  stage.line({0, lamp_height - 0.4F}, {0.4F * inward, lamp_height + 0.1F}, 0.045F, iron);
  stage.line({0.4F * inward, lamp_height + 0.1F}, {head.x, lamp_height + 0.17F}, 0.04F, iron);
  stage.line({head.x - 0.17F, head.y}, {head.x + 0.17F, head.y}, 0.1F, lamp_colour * 60);
  stage.line({head.x - 0.27F, head.y + 0.12F}, {head.x + 0.27F, head.y + 0.12F}, 0.08F, iron);
  stage.glow(head, {2.6F, 2.6F}, lamp_colour * 0.75F, 1.1F);
}

// Reads downwards from `top`.
void add_sign(const Stage& stage, std::string_view word, float top, float size, Rgb letters, Rgb border) {
  const float step = size / 6, pitch = size * 1.35F, half = size * 0.7F;
  const float bottom = top - pitch * static_cast<float>(word.size()) - size * 0.35F;
  const float wall = (stage.x > 0 ? right_wall : left_wall) - stage.x;
  for (const float y : {top - 0.3F, bottom + 0.3F}) stage.line({0, y}, {wall, y}, 0.03F, iron);
  stage.box({-half, bottom}, {half, top}, 0.1F, iron + letters * 0.015F);
  const std::array<Point, 4> corners{{{-half, bottom}, {-half, top}, {half, top}, {half, bottom}}};
  for (std::size_t i = 0; i < 4; ++i) stage.tube(corners[i], corners[(i + 1) % 4], 0.014F, border);
  float base = top;
  for (const char letter : word) {
    base -= pitch;
    const auto point = [&](std::string_view digits) {
      return Point{static_cast<float>(digits[0] - '2') * step,
                   base + static_cast<float>(digits[1] - '0') * step};
    };
    for (std::string_view rest = tubes_of(letter); rest.size() >= 4;
         rest.remove_prefix(rest[2] == ' ' ? 3 : 2)) {
      if (rest[2] != ' ') stage.tube(point(rest), point(rest.substr(2)), size * 0.045F, letters);
    }
  }
  stage.glow({0, (top + bottom) / 2}, {size * 5, (top - bottom) * 1.4F}, letters * 0.42F, 2.2F);
}

void add_car(const Stage& stage, Rgb body, bool oncoming) {
  const Rgb light = oncoming ? Rgb{0.85F, 0.9F, 1} : tail_red;
  stage.box({-0.75F, 0.02F}, {0.75F, 0.3F}, 0.04F, iron * 0.3F);
  stage.box({-0.42F, 1}, {0.42F, 1.24F}, 0.22F, body, {0.03F, 0.03F, 0.05F});
  for (const float side : {-1.0F, 1.0F}) {
    stage.box({side * 0.7F - 0.08F, 0}, {side * 0.7F + 0.08F, 0.3F}, 0.05F, iron * 0.3F);
    stage.line({side * 0.75F, 0.95F}, {side * 0.56F, 1.33F}, 0.06F, body);
    stage.line({side * 0.88F, 1.05F}, {side * 0.97F, 1.06F}, 0.05F, body);
  }
  stage.box({-0.5F, 1.08F}, {0.5F, 1.3F}, 0.07F, iron, {0.025F, 0.03F, 0.07F});
  stage.box({-0.72F, 0.42F}, {0.72F, 0.84F}, 0.18F, body * 0.25F, body + Rgb{0.008F, 0.008F, 0.014F});
  stage.line({-0.82F, 0.47F}, {0.82F, 0.47F}, 0.012F, iron);
  stage.box({-0.2F, 0.6F}, {0.2F, 0.68F}, 0.015F, {0.3F, 0.27F, 0.18F});
  for (const float side : {-1.0F, 1.0F}) {
    stage.line({side * 0.52F, 0.8F}, {side * 0.77F, 0.81F}, oncoming ? 0.08F : 0.05F,
               light * (oncoming ? 120.0F : 14.0F));
    const float reach = oncoming ? 1.7F : 0.8F;
    stage.glow({side * 0.65F, 0.8F}, {reach, reach}, light * 0.8F, 1.6F);
  }
}

void add_string_of_bulbs(const Stage& stage, float height) {
  constexpr int bulbs = 22;
  Point last{left_wall, height};
  for (int i = 1; i <= bulbs; ++i) {
    const float share = static_cast<float>(i) / bulbs;
    const Point next{blend(left_wall, right_wall, share), height - 5 * share * (1 - share)};
    const Point bulb{next.x, next.y - 0.1F};
    const Rgb colour = i % 3 == 0 ? Rgb{1, 0.2F, 0.08F} : Rgb{1, 0.65F, 0.3F};
    stage.line(last, next, 0.012F, iron);
    stage.line(bulb, bulb, 0.05F, colour * 12);
    stage.glow(bulb, {0.5F, 0.5F}, colour * 0.4F, 0);
    last = next;
  }
}

void add_traffic_light(const Stage& stage) {
  stage.line({0, 0}, {0, 3}, 0.05F, iron);
  stage.box({-0.13F, 2.7F}, {0.13F, 3.55F}, 0.07F, iron);
  stage.line({0, 3.42F}, {0, 3.42F}, 0.1F, tail_red * 0.03F);
  stage.line({0, 3.13F}, {0, 3.13F}, 0.1F, neon_amber * 0.025F);
  stage.line({0, 2.84F}, {0, 2.84F}, 0.1F, neon_green * 14);
  stage.glow({0, 2.84F}, {1, 1}, neon_green * 0.6F, 0.9F);
}

void add_walker(const Stage& stage, Rgb umbrella) {
  stage.line({-0.07F, 0.8F}, {-0.11F, 0.05F}, 0.062F, iron);
  stage.line({0.08F, 0.8F}, {0.1F, 0.13F}, 0.06F, iron);
  for (const float side : {-1.0F, 1.0F}) stage.line({side * 0.09F, 1.36F}, {side * 0.13F, 0.7F}, 0.12F, iron);
  stage.line({-0.19F, 1.38F}, {-0.28F, 0.92F}, 0.05F, iron);
  stage.line({0.19F, 1.38F}, {0.3F, 1.13F}, 0.05F, iron);
  stage.line({0, 1.58F}, {0, 1.63F}, 0.095F, iron);
  stage.line({0.2F, 1.2F}, {0.08F, 2.2F}, 0.01F, iron);
  constexpr int ribs = 40;
  for (int i = 0; i <= ribs; ++i) {
    const float across = 2 * static_cast<float>(i) / ribs - 1;
    const float x = 0.1F + 0.58F * across, rim = 1.8F + 0.06F * across;
    const float top = rim + 0.3F * std::sqrt(clamp01(1 - squared(across)));
    const Rgb cloth = umbrella * (0.65F - 0.3F * across + 0.12F * wave(across * 2.5F));
    stage.box({x - 0.012F, rim}, {x + 0.012F, top}, 0.012F, cloth * 0.35F, cloth);
  }
}

}  // namespace

Props street_props() {
  Props props;
  for (int i = 0; i < 6; ++i) {
    const float further = static_cast<float>(i) * lamp_spacing;
    add_lamp({props, left_kerb - 0.4F, first_left_lamp + further}, 1);
    add_lamp({props, right_kerb + 0.4F, first_right_lamp + further}, -1);
  }
  add_sign({props, -7.05F, 11}, "RAIN", 7.2F, 0.72F, neon_pink, neon_violet);
  add_sign({props, 8.4F, 15.5F}, "HOTEL", 9.6F, 0.85F, neon_cyan, neon_pink);
  add_sign({props, -7.1F, 24}, "BAR", 7, 0.8F, neon_amber, neon_green);
  add_sign({props, 8.4F, 29}, "CAFE", 8.7F, 1, neon_pink, neon_amber);
  add_sign({props, -6.6F, 42}, "NEON", 14.5F, 1.2F, neon_cyan, neon_violet);
  add_sign({props, 8.2F, 54}, "INN", 13.5F, 1.4F, neon_green, neon_cyan);
  add_car({props, 3.3F, 12.5F}, {0.012F, 0.02F, 0.04F}, false);
  add_car({props, 2.6F, 34}, {0.03F, 0.02F, 0.01F}, false);
  add_car({props, -1.9F, 27}, iron, true);
  add_car({props, -1.6F, 70}, iron, true);
  add_string_of_bulbs({props, 0, 19}, 9.6F);
  add_string_of_bulbs({props, 0, 30}, 9.4F);
  add_string_of_bulbs({props, 0, 47}, 9.4F);
  add_traffic_light({props, right_kerb + 0.3F, 9});
  add_walker({props, -2.7F, 7}, {0.5F, 0.015F, 0.025F});
  add_walker({props, 7.9F, 18}, {0.03F, 0.08F, 0.14F});
  std::ranges::stable_sort(props.cutouts, std::greater{}, &Cutout::z);
  return props;
}

}  // namespace rainbench::paint
