#include "passes/harness/image_pass.h"

#include <fmt/core.h>

#include "kernels/streaks/geometry.h"

namespace rainbench {

Workload frame_workload(const Settings& /*settings*/, Extent size, Format format) {
  const std::uint64_t bytes = size.pixels() * bytes_per_pixel(format);
  return {bytes, bytes, 2 * bytes, size.pixels(), "pixels", bytes};
}

Workload streak_workload(const ParticleParams& params, Extent size, Format format) {
  kernels::check_affordable(params, size);
  // Depth is needed only under a streak, so it is no part of the least that must be read.
  Workload workload = frame_workload({}, size, format);
  workload.set_bytes += size.pixels() * sizeof(float);
  workload.items = params.count;
  workload.item_name = "particles";
  return workload;
}

std::vector<std::string> streak_notes(gpu::Headless& gpu, const kernels::StreakPainter& painter,
                                      const ParticleParams& params) {
  std::vector<std::string> notes;
  constexpr std::size_t has_overflowed_byte = 4;  // of lists.glsl
  if (gpu.download(painter.counts())[has_overflowed_byte] != std::byte{0})
    notes.emplace_back("overfull bins were drawn the slow way");
  if (!painter.scatters(painter.size(), params)) return notes;
  if (painter.variant() == Variant::tuned) notes.emplace_back("crowded bins, so drawn by the plain scatter");
  if (const std::uint32_t shares = painter.shares(painter.size(), params); shares > 1)
    notes.push_back(fmt::format("each streak split into {} parts for the loop limit", shares));
  return notes;
}

std::vector<std::string> streak_shaders(const kernels::StreakShaders& own, std::vector<std::string> more) {
  more.insert(more.begin(), {"sums_clear", std::string(own.scatter), "sums_resolve", std::string(own.list),
                             std::string(own.draw)});
  return more;
}

FrameSets::FrameSets(gpu::Headless& gpu, const Job& job, std::size_t sets, bool with_outputs)
    : drawn_(job.drawn) {
  if (job.depth_buffer) depth_range_ = job.depth_buffer->range();
  const std::shared_ptr<FramePool> pool = job.pool ? job.pool : std::make_shared<FramePool>(gpu, job);
  inputs_ = pool->inputs(sets);
  if (job.depth) depths_ = pool->depths(job, sets);
  if (with_outputs) outputs_ = pool->outputs(sets);
  if (!job.shelter) return;
  gpu.run([&](gpu::Recorder& setup) {
    shelter_.emplace(setup, job.shelter->size(), VK_FORMAT_R32_SFLOAT, gpu::Access::read_only);
    setup.upload(*shelter_, std::as_bytes(job.shelter->texels()));
  });
}

std::optional<kernels::Shelter> FrameSets::shelter() const {
  return shelter_ ? std::optional(kernels::Shelter{shelter_->view()}) : std::nullopt;
}

kernels::Depth FrameSets::depth(std::size_t set) const {
  return depths_.empty() ? kernels::Depth() : depths_.at(set)->view();
}

}  // namespace rainbench
