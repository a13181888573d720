#include "passes/harness/frame_pool.h"

#include "passes/harness/filler.h"
#include "passes/harness/transfer.h"

namespace rainbench {
namespace {

bool is_idle(const std::shared_ptr<const gpu::Image>& image) { return image.use_count() == 1; }

}  // namespace

FramePool::FramePool(gpu::Headless& gpu, const Job& job)
    : gpu_(&gpu),
      frame_(job.frame),
      size_(job.frame->size()),
      inputs_{gpu::to_vulkan(job.format), gpu::Access::drawn,
              stage_image(gpu.device(), *job.frame, job.format)},
      outputs_{gpu::to_vulkan(job.format)} {}

bool FramePool::serves(const Job& job) const {
  return job.frame && job.frame == frame_.lock() && gpu::to_vulkan(job.format) == inputs_.format;
}

FramePool::Images FramePool::depths(const Job& job, std::size_t count) {
  if (job.depth != depth_.lock() || job.depth_buffer != depth_buffer_) {
    depths_ = {depth_format_on(gpu_->device(), job.depth_buffer), gpu::Access::drawn,
               stage_depth(gpu_->device(), *job.depth, job.depth_buffer)};
    depth_ = job.depth;
    depth_buffer_ = job.depth_buffer;
  }
  return lend(depths_, count);
}

FramePool::Images FramePool::lend(Shelf& shelf, std::size_t count) {
  Images lent;
  for (const auto& image : shelf.images) {
    if (lent.size() < count && is_idle(image)) lent.push_back(image);
  }
  if (lent.size() == count) return lent;

  Images made;
  const Filler* filler = shelf.content ? &Filler::of(*gpu_, shelf.format) : nullptr;
  gpu_->run([&](gpu::Recorder& setup) {
    while (lent.size() + made.size() < count) {
      const std::uint64_t before = gpu_->device().state().allocated_bytes;
      made.push_back(std::make_shared<const gpu::Image>(setup, size_, shelf.format, shelf.access));
      shelf.bytes_each = gpu_->device().state().allocated_bytes - before;
    }
    if (shelf.content) filler->fill(setup, *shelf.content, made);
  });
  // Only now: if one allocation fails, none of the uploads runs.
  for (Images* images : {&shelf.images, &lent}) images->insert(images->end(), made.begin(), made.end());
  return lent;
}

std::uint64_t FramePool::idle_bytes() const {
  std::uint64_t total = 0;
  for (const Shelf* shelf : {&inputs_, &depths_, &outputs_}) {
    for (const auto& image : shelf->images) total += is_idle(image) ? shelf->bytes_each : 0;
  }
  return total;
}

void FramePool::free_idle() {
  for (Shelf* shelf : {&inputs_, &depths_, &outputs_}) std::erase_if(shelf->images, is_idle);
}

}  // namespace rainbench
