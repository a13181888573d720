#include "passes/harness/streak_pass.h"

#include <fmt/core.h>

#include "kernels/streaks/geometry.h"

namespace rainbench {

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

}  // namespace rainbench
