#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <string_view>

#include "conformance/dice.h"
#include "passes/harness/job.h"

// Inputs made for a purpose, where the built-in scene is too kind or says too little.
namespace rainbench::conformance {

enum class Content {
  scene,     // the built-in scene, or the user's frame, with its depth
  noise,     // with a depth of noise
  open,      // noise that hides nothing
  extreme,   // blocks at the largest half float, among values of every magnitude down to the denormals
  negative,  // colour from -4 to 4, as wide-gamut frames have
  dark,      // noise near black
};

// Those that differ in their frame, and need no file or scene.
inline constexpr std::array made_contents{Content::noise, Content::extreme, Content::negative, Content::dark};
std::string_view name_of(Content content);
std::shared_ptr<const Image> made_frame(Content content, Extent size, Format format, Dice& dice);

// Large inputs repeat a patch, which is quick. Its sides are prime, so a coordinate that wraps still shows.
inline constexpr Extent patch_size{127, 89};

template <class Texel>
std::shared_ptr<const Grid<Texel>> repeated(const Grid<Texel>& patch, Extent size) {
  auto whole = std::make_shared<Grid<Texel>>(size);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; x += patch.width())
      std::copy_n(&patch.at(0, y % patch.height()), std::min(patch.width(), size.width - x),
                  &whole->at(x, y));
  }
  return whole;
}

using Painter = std::function<Rgba(std::uint32_t x, std::uint32_t y)>;

// Quantised to the format.
std::shared_ptr<const Image> painted_frame(Extent size, Format format, const Painter& paint);

// Every channel from 0 to 1, alpha too.
std::shared_ptr<const Image> noise_frame(Extent size, Format format, Dice& dice);

// Every finite value of every channel, in 128 x 128 texels.
Image every_value(Format format);

// From 0 to `farthest` metres, with some pixels at infinity.
std::shared_ptr<const Plane> noise_depth(Extent size, double farthest, Dice& dice);

// Heights within `spread` of `middle`. `odd_share` of the texels are open sky, or the highest that a roof can
// be.
std::shared_ptr<const Plane> noise_shelter(Extent size, double middle, double spread, double odd_share,
                                           Dice& dice);

std::shared_ptr<const FlipBook> noise_pages(Extent size, std::size_t count, Dice& dice);

// One round droplet in the middle of a flat page, half as wide as the page.
NormalPage dome_page(std::uint32_t side);

std::shared_ptr<const StreakTexture> noise_streaks(Extent size, Dice& dice);

// Changes at random times up to `seconds`, some of them in one step.
Timeline random_timeline(std::size_t entries, double seconds, Dice& dice);

}  // namespace rainbench::conformance
