#include "reference/blending.h"

#include "support/tests/property.h"

namespace rainbench::reference {
namespace {

// Rounds down, up or at random, and the same way throughout a trial, since that makes errors add up.
struct Blender {
  Channel channel;
  int direction = any_whole(-1, 1);

  [[nodiscard]] double held(double value, Channel as) const {
    const auto [least, most] = range_of(as);
    value = std::clamp<double>(value, least, most);
    const bool up = direction == 0 ? any_whole(0, 1) == 1 : direction > 0;
    if (!up && may_be_flushed(value, as)) return 0;
    return up ? stored_at_or_above(value, as) : stored_at_or_below(value, as);
  }

  [[nodiscard]] double blend(double pixel, double colour, double alpha) const {
    const Channel of_alpha = channel == srgb_channel ? byte_channel : channel;
    const double rest = 1 - held(alpha, of_alpha);
    // Codes subtract and add exactly.
    const double kept = pixel * (channel.is_float() ? held(rest, channel) : rest);
    const double product = channel.encoding == Encoding::unorm ? kept : held(kept, channel);
    return held(held(colour * alpha, channel) + product, channel);
  }
};

TEST(Blending, StaysWithinItsBoundInAnyOrderAndWithAnyRounding) {
  expect_property(
      [] {
        const Format format = all_formats().at(any_whole(0, 4));
        const auto c = static_cast<std::size_t>(any_whole(0, 2));
        const Blender blender{info_of(format).channels[c]};
        const float start = quantise(static_cast<float>(std::exp2(any_real(-10, 4))), blender.channel);
        const double colour = std::exp2(any_real(-6, 4));
        const double faintest = any_real(-12, 2);
        Overlaps overlaps;
        double density = 0;
        double pixel = start;
        for (int draws = any_whole(1, 60); draws > 0; --draws) {
          const double add = std::exp2(any_real(faintest, faintest + 2));
          overlaps.add({add, 0});
          density += add;
          pixel = blender.blend(pixel, colour, 1 - std::exp(-add));
        }
        const Image frame({1, 1}, {start, start, start, 1});
        const Canvas canvas{frame, format, {.blended = true}};
        const Rgb veiled =
            veil_by_blending(canvas, canvas.texel(0, 0), {colour, colour, colour}, {density, 0}, overlaps);
        const Allowed allowed = allow_stored(veiled[c], blender.channel);
        RC_ASSERT(std::abs(pixel - allowed.value) <= allowed.bound);
      },
      1000);
}

TEST(Blending, DenseDrawsHideTheRoundingsBeforeThem) {
  Overlaps faint, dense;
  for (int draw = 0; draw < 1000; ++draw) {
    faint.add(0.001);
    dense.add(2);
  }
  EXPECT_EQ(faint.roundings(), 1000);
  EXPECT_LT(dense.roundings(), 2);
}

}  // namespace
}  // namespace rainbench::reference
