#include "kernels/headless/pacer.h"

#include <fmt/core.h>

#include <algorithm>

namespace rainbench::gpu {
namespace {

constexpr double aim_seconds = longest_submission_seconds / 4;
// Until it is measured, a pixel is taken to cost as much as writing so many bytes, which is about twice what
// the slowest plain kernel does. An entry of a list may be a streak, which a whole group draws.
constexpr double bytes_a_pixel = 1200, bytes_an_entry = 8 * bytes_a_pixel;
constexpr double least_bytes_a_dispatch = 4096 * bytes_a_pixel;
// A slice is at first this much smaller than the estimate allows, and in the end at most this much larger.
constexpr double doubt = 8;

}  // namespace

Pacer::Pacer(Recorder& recorder, double bytes_per_second, std::function<double()> submit)
    : recorder_(&recorder), bytes_per_second_(bytes_per_second), submit_(std::move(submit)) {
  recorder.state().pacing = this;
}

void Pacer::make_room(double seconds) {
  if (pending_seconds_ > 0 && pending_seconds_ + seconds > aim_seconds) {
    submit_();
    pending_seconds_ = 0;
  }
  pending_seconds_ += seconds;
}

void Pacer::before_transfer(std::uint64_t bytes) {
  const double seconds = 2 * static_cast<double>(bytes) / bytes_per_second_;
  if (seconds > longest_submission_seconds) {
    throw Unsupported(
        fmt::format("moving {} MiB would take this device over the {:g} ms that a submission may last",
                    bytes >> 20, 1e3 * longest_submission_seconds));
  }
  make_room(seconds);
}

void Pacer::pace(const Pipeline& pipeline, Groups groups, const Part& record) {
  const auto [width, height, depth] = groups;
  const Groups items = pipeline.shader().footprint;
  const double item_bytes = items[1] == 1 ? bytes_an_entry : bytes_a_pixel;
  const double group_seconds = item_bytes * items[0] * items[1] * items[2] / bytes_per_second_;
  const double seconds = group_seconds * width * height * depth;
  make_room(std::max(seconds, least_bytes_a_dispatch / bytes_per_second_));
  if (seconds <= aim_seconds) return record(pipeline, {}, groups);

  std::optional<Pipeline> in_parts;
  if (PipelineInfo info = pipeline.info(); !info.shader.draws) {
    info.shader.spirv = with_fixed_grid(pipeline.name(), info.shader.spirv, groups);
    info.flags |= VK_PIPELINE_CREATE_DISPATCH_BASE;
    in_parts.emplace(recorder_->device(), std::move(info));
  }
  const double estimated_size = aim_seconds / group_seconds;
  double size = estimated_size / doubt;
  for (std::uint32_t x = 0, y = 0, z = 0; z < depth;) {
    const auto most = static_cast<std::uint32_t>(std::clamp(size, 1.0, 0x1p31));
    const std::uint32_t columns = std::min(most, width - x);
    const std::uint32_t rows = columns == width ? std::min(most / width, height - y) : 1;
    record(in_parts ? *in_parts : pipeline, {x, y, z}, {columns, rows, 1});
    // Groups differ in cost, so a run of cheap ones may not raise the size far.
    size =
        std::min({columns * rows * aim_seconds / submit_(), 2 * std::max(size, 1.0), doubt * estimated_size});
    x = (x + columns) % width;
    if (x == 0) y = (y + rows) % height;
    if (x == 0 && y == 0) ++z;
  }
  pending_seconds_ = 0;
}

}  // namespace rainbench::gpu
