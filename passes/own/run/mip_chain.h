#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/own/manifest/image_format.h"

namespace rainbench::own {

// Down to 1 x 1. An image of that size has only the one.
std::uint32_t level_count(Extent size);

// Makes each level of an image from the one before, as its average by area in linear light.
class MipChain {
 public:
  // `name` is that of its stage. Throws gpu::Unsupported.
  MipChain(gpu::LogicalDevice& logical, const std::string& name, ImageFormat format);

  // For an image that cannot hold levels itself.
  void copy_to_first_level(gpu::Recorder& recorder, const gpu::ImageView& from,
                           const gpu::Image& image) const;
  void record(gpu::Recorder& recorder, const gpu::Image& image) const;

 private:
  void dispatch(gpu::Recorder& recorder, const gpu::ImageView& from, std::array<gpu::ImageView, 4> to,
                std::uint32_t levels, Extent items) const;

  const gpu::Pipeline* pipeline_;
  bool srgb_;
};

}  // namespace rainbench::own
