#pragma once

#include "kernels/common/frames.h"

namespace rainbench::kernels {

// The frame's two soft copies, at a quarter and a sixteenth of its size.
class Blur {
 public:
  Blur(gpu::Recorder& setup, Extent size, Format format, Variant variant = Variant::tuned);

  // Every pipeline that record() can need.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // `size` is as in Frames. The copies of a smaller frame lie in the corners of their images.
  void record(gpu::Recorder& recorder, gpu::ImageView frame, std::optional<Extent> size = {}) const;

  [[nodiscard]] Extent size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] const gpu::Image& quarter() const { return quarter_; }
  [[nodiscard]] const gpu::Image& sixteenth() const { return sixteenth_; }

 private:
  Extent size_;
  Format format_;
  Variant variant_;
  gpu::Image quarter_;
  gpu::Image sixteenth_;
};

}  // namespace rainbench::kernels
