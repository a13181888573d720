#include "kernels/headless/pacer.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/headless/fixed_grid.h"

namespace rainbench::gpu {
namespace {

constexpr double aim_seconds = longest_submission_seconds / 4;
// Until it is measured, a pixel or particle is taken to cost as much as writing this many bytes, which is
// about twice what the slowest plain kernel does. A dispatch costs at least as much as this many of them.
constexpr double bytes_an_item = 1200;
constexpr double least_items = 4096;

}  // namespace

Pacer::Pacer(Recorder& recorder, double bytes_per_second, std::function<double()> submit)
    : recorder_(&recorder), bytes_per_second_(bytes_per_second), submit_(std::move(submit)) {
  take_over(recorder);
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
  const double item_seconds = bytes_an_item / bytes_per_second_;
  const Groups items = pipeline.shader().footprint;
  const double group_seconds = item_seconds * items[0] * items[1] * items[2];
  const double seconds = group_seconds * width * height * depth;
  make_room(std::max(seconds, least_items * item_seconds));
  if (seconds <= aim_seconds) return record(pipeline, {}, groups);

  std::optional<Pipeline> in_parts;
  if (PipelineInfo info = pipeline.info(); !info.shader.draws) {
    info.shader.spirv = with_fixed_grid(pipeline.name(), info.shader.spirv, groups);
    info.flags |= VK_PIPELINE_CREATE_DISPATCH_BASE;
    in_parts.emplace(recorder_->device(), std::move(info));
  }
  const double first_size = aim_seconds / group_seconds;
  double size = first_size;
  for (std::uint32_t x = 0, y = 0, z = 0; z < depth;) {
    const auto most = static_cast<std::uint32_t>(std::clamp(size, 1.0, 0x1p31));
    const std::uint32_t columns = std::min(most, width - x);
    const std::uint32_t rows = columns == width ? std::min(most / width, height - y) : 1;
    record(in_parts ? *in_parts : pipeline, {x, y, z}, {columns, rows, 1});
    // Groups differ in cost, so a run of cheap ones may not raise the size far.
    size = std::min({columns * rows * aim_seconds / submit_(), 2 * std::max(size, 1.0), 8 * first_size});
    x = (x + columns) % width;
    if (x == 0) y = (y + rows) % height;
    if (x == 0 && y == 0) ++z;
  }
  pending_seconds_ = 0;
}

}  // namespace rainbench::gpu
