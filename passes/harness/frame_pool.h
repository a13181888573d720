#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernels/headless/headless.h"
#include "passes/harness/job.h"

namespace rainbench {

// Lends the images of one frame and takes them back. Converting, allocating and uploading them is most of the
// time that preparing a kernel takes, and a benchmark prepares hundreds from one frame.
class FramePool {
 public:
  // Each returns to the pool when its last holder lets go.
  using Images = std::vector<std::shared_ptr<const gpu::Image>>;

  // For a job that has a frame.
  FramePool(gpu::Headless& gpu, const Job& job);

  [[nodiscard]] bool serves(const Job& job) const;

  Images inputs(std::size_t count) { return lend(inputs_, count); }
  Images depths(const Job& job, std::size_t count);
  // They hold whatever was last written to them.
  Images outputs(std::size_t count) { return lend(outputs_, count); }

  [[nodiscard]] std::uint64_t idle_bytes() const;
  void free_idle();

 private:
  struct Shelf {
    VkFormat format = VK_FORMAT_UNDEFINED;
    gpu::Access access = gpu::Access::read_write;
    std::optional<gpu::Buffer> content;  // ready for upload
    Images images;
    std::uint64_t bytes_each = 0;
  };

  Images lend(Shelf& shelf, std::size_t count);

  gpu::Headless* gpu_;
  std::weak_ptr<const Image> frame_;
  std::weak_ptr<const Plane> depth_;
  std::optional<DepthBuffer> depth_buffer_;
  Extent size_;
  Shelf inputs_;
  Shelf depths_;
  Shelf outputs_;
};

}  // namespace rainbench
