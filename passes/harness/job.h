#pragma once

#include <memory>
#include <optional>

#include "reference/depth_buffer.h"
#include "reference/image/image.h"
#include "reference/params/effects.h"
#include "reference/params/settings.h"

namespace rainbench {

class FramePool;

// Everything that decides a pass's output. A pass ignores the inputs that it does not read.
struct Job {
  Settings settings;
  Format format = Format::rgba16f;
  std::shared_ptr<const Image> frame;  // already quantised to `format`
  std::shared_ptr<const Plane> depth;  // of the frame's size; null hides nothing
  std::shared_ptr<const FlipBook> pages;
  std::shared_ptr<const StreakTexture> streaks;
  std::shared_ptr<const Plane> shelter;  // heights within ±open_sky; null shelters nothing
  Timeline timeline;                     // of the first player; the others follow seeded ones

  std::optional<DepthBuffer> depth_buffer;  // how the device holds `depth`; without it, as floats in metres
  std::optional<Extent> drawn;  // kernels draw only this corner of the images, as under dynamic resolution

  // Where kernels get the frame's images. Without one they make their own.
  std::shared_ptr<FramePool> pool;
  bool in_place = false;  // the kernel gets a copy of the frame, and overwrites it
};

}  // namespace rainbench
