#include "conformance/inputs.h"

#include <cmath>
#include <span>

#include "reference/numerics/storage.h"
#include "reference/shelter.h"

namespace rainbench::conformance {
namespace {

float roll(Dice& dice, double low = 0, double high = 1) {
  return static_cast<float>(dice.between(low, high));
}
std::uint8_t roll_byte(Dice& dice) { return static_cast<std::uint8_t>(dice.below(256)); }

}  // namespace

std::string_view name_of(Content content) {
  constexpr std::array names{"scene", "noise", "open", "extreme", "negative", "dark"};
  return names.at(static_cast<std::size_t>(content));
}

std::shared_ptr<const Image> painted_frame(Extent size, Format format, const Painter& paint) {
  auto frame = std::make_shared<Image>(painted(size, paint));
  reference::quantise(*frame, format);
  return frame;
}

std::shared_ptr<const Image> noise_frame(Extent size, Format format, Dice& dice) {
  // Noise alone would blur to a flat grey, which hides a wrong coordinate; so it lies over larger patches.
  const std::uint32_t salt = dice.word();
  return painted_frame(size, format, [&](std::uint32_t x, std::uint32_t y) {
    const reference::Words patch = reference::hash(x / 11, y / 7, salt, 0);
    const auto channel = [&](std::uint32_t word) {
      return static_cast<float>((reference::unit(word) + dice.unit()) / 2);
    };
    return Rgba{channel(patch.x), channel(patch.y), channel(patch.z), channel(patch.w)};
  });
}

std::shared_ptr<const Image> made_frame(Content content, Extent size, Format format, Dice& dice) {
  if (content <= Content::open) return noise_frame(size, format, dice);
  return painted_frame(size, format, [&](std::uint32_t x, std::uint32_t y) {
    if (content == Content::negative)
      return Rgba{roll(dice, -4, 4), roll(dice, -4, 0), roll(dice, -1, 4), roll(dice)};
    if (content == Content::dark)
      return Rgba{roll(dice, 0, 0.001), roll(dice, 0, 0.004), roll(dice, 0, 0.02), roll(dice)};
    constexpr float top = reference::max_half;
    const std::uint32_t block = (x / 40 + 2 * (y / 40)) % 4;
    if (block == 0) return Rgba{top, top, top, 1};
    const double brightest = block == 1 ? 16 : block == 2 ? 0 : -13;
    const auto channel = [&] { return std::exp2(roll(dice, -24, brightest)); };
    return Rgba{channel(), channel(), channel(), roll(dice)};
  });
}

Image every_value(Format format) {
  Image image({128, 128});
  const std::size_t count = image.size().pixels();
  for (std::size_t texel = 0; texel < count; ++texel) {
    std::uint64_t word = 0;
    for (std::size_t c = 4; c-- > 0;) {
      // Each channel counts in an order of its own. It takes all four to hold every half float.
      const std::uint32_t bits = info_of(format).channels[c].bits;
      word = word << bits | (texel * (2 * c + 1) % count + c * count) % (1U << bits);
    }
    Rgba& values = image.texels()[texel];
    reference::decode_texels(std::as_bytes(std::span(&word, 1)), format, values);
    std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0F);
  }
  return image;
}

std::shared_ptr<const Plane> noise_depth(Extent size, double farthest, Dice& dice) {
  return std::make_shared<Plane>(
      painted(size, [&](auto...) { return dice.chance(0.2) ? INFINITY : roll(dice, 0, farthest); }));
}

std::shared_ptr<const Plane> noise_shelter(Extent size, double middle, double spread, double odd_share,
                                           Dice& dice) {
  return std::make_shared<Plane>(painted(size, [&](auto...) {
    if (dice.chance(odd_share)) return dice.chance(0.7) ? open_sky : -open_sky;
    return roll(dice, middle - spread, middle + spread);
  }));
}

std::shared_ptr<const FlipBook> noise_pages(Extent size, std::size_t count, Dice& dice) {
  auto book = std::make_shared<FlipBook>(count, NormalPage(size));
  for (NormalPage& page : *book) {
    for (Rgba8& texel : page.texels()) {
      const auto blue = static_cast<std::uint8_t>(std::min(255U, 128 + dice.below(160)));
      texel = {roll_byte(dice), roll_byte(dice), blue, 255};
    }
  }
  return book;
}

NormalPage dome_page(std::uint32_t side) {
  const auto code = [](double normal) { return reference::to_unorm8(static_cast<float>(normal + 1) / 2); };
  return painted({side, side}, [&](std::uint32_t x, std::uint32_t y) {
    const double right = 4 * (x + 0.5) / side - 2;
    const double down = 4 * (y + 0.5) / side - 2;
    const double out_squared = 1 - right * right - down * down;
    if (out_squared <= 0) return Rgba8{code(0), code(0), code(1), 255};
    return Rgba8{code(right), code(down), code(std::sqrt(out_squared)), 255};
  });
}

std::shared_ptr<const StreakTexture> noise_streaks(Extent size, Dice& dice) {
  return std::make_shared<StreakTexture>(painted(size, [&](auto...) { return roll_byte(dice); }));
}

Timeline random_timeline(std::size_t entries, double seconds, Dice& dice) {
  Timeline timeline;
  while (timeline.size() < entries) {
    const bool tie = !timeline.empty() && dice.chance(0.1);
    timeline.push_back({tie ? timeline.back().time : dice.between(0, seconds),
                        {.pitch = dice.between(-90, 90),
                         .outdoors = dice.chance(0.85),
                         .umbrella = dice.chance(0.2),
                         .rain = dice.unit()}});
  }
  std::ranges::stable_sort(timeline, {}, &TimedExposure::time);
  return timeline;
}

}  // namespace rainbench::conformance
