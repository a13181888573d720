#pragma once

#include <span>
#include <vector>
#include <memory>

#include "kernels/blur/blur.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// One page of the flip book: RGBA codes, green pointing down.
using PageTexels = std::span<const std::array<std::uint8_t, 4>>;

// Whether the output would be the input, so that the pass can be left out.
constexpr bool changes_nothing(const SplashParams& params) { return params.age >= params.duration; }

// Droplets from a normal map, red edges and a burst, when the player is hit.
class Splash {
 public:
  // Throws InputError unless there are 1 to 64 pages, each of `page_size`. The frames' `format` only chooses
  // the copy that a finished splash is.
  Splash(gpu::Recorder& setup, std::span<const PageTexels> pages, Extent page_size,
         Variant variant = Variant::tuned, Format format = Format::rgba16f);

  // Every pipeline that it can need, at any size.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // Throws InputError for a parameter out of range.
  void record(gpu::Recorder& recorder, const Frames& frames, const SplashParams& params) const;

 private:
  friend class Frame;

  // A page and the next one.
  struct PagePair {
    gpu::Image tilts;
    gpu::Image slopes;
  };

  // With `blur`, the tuned kernel also fills its copies from the output.
  void draw(gpu::Recorder& recorder, const Frames& frames, const SplashParams& params, Walk walk,
            const Blur* blur) const;

  std::shared_ptr<std::vector<PagePair>> pairs_ = std::make_shared<std::vector<PagePair>>();
  Variant variant_;
  Format format_;
};

}  // namespace rainbench::kernels
