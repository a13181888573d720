#include "passes/harness/streak_pass.h"

#include <fmt/core.h>

#include "kernels/particles/estimates.h"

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
  constexpr std::size_t has_spilled_byte = sizeof(std::uint32_t);
  const bool spilled = gpu.download(painter.spill_state())[has_spilled_byte] != std::byte{0};
  if (spilled) notes.emplace_back("overfull bins were drawn the slow way");
  if (const std::uint32_t shares = painter.shares(params);
      shares > 1 && (spilled || painter.variant() == Variant::plain)) {
    notes.push_back(fmt::format("each streak split into {} parts for the loop limit", shares));
  }
  return notes;
}

std::vector<std::string> streak_shaders(const std::string& family, std::vector<std::string> more) {
  more.insert(more.begin(), {"sums_clear", family + "_plain", "sums_resolve", family + "_list",
                             "streaks_draw_" + family, family + "_bin", family + "_spill", "strokes_draw"});
  more.insert(more.end(), {family + "_plain_engine", family + "_bin_engine", family + "_spill_engine",
                           "strokes_draw_engine"});
  return more;
}

}  // namespace rainbench
