#pragma once

#include "kernels/headless/headless.h"
#include "reference/image/image.h"

namespace rainbench::own {

// The normal pages as one 2D array, with the values that their files hold. They are half floats, since some
// devices filter 8-bit texels to only 8 bits.
class PageArray {
 public:
  PageArray(gpu::Headless& gpu, const FlipBook& pages);

  [[nodiscard]] gpu::ImageView view() const { return {view_.get(), size_, format}; }

 private:
  static constexpr VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT;

  Extent size_;
  gpu::Allocation allocation_;
  gpu::Handle<VkImage> image_;
  gpu::Handle<VkImageView> view_;
};

}  // namespace rainbench::own
