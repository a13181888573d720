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

void Pacer::dispatch(const Pipeline& pipeline, VkDescriptorSet set, std::span<const std::byte> push,
                     std::array<std::uint32_t, 3> groups) {
  const auto [x, y, z] = pipeline.shader().footprint;
  const double item_seconds = bytes_an_item / bytes_per_second_;
  const double group_seconds = item_seconds * x * y * z;
  const double seconds = group_seconds * groups[0] * groups[1] * groups[2];
  make_room(std::max(seconds, least_items * item_seconds));
  if (seconds > aim_seconds) return slice(pipeline, set, push, groups, group_seconds);
  record_dispatch(*recorder_, pipeline, set, push, groups);
}

void Pacer::slice(const Pipeline& pipeline, VkDescriptorSet set, std::span<const std::byte> push,
                  std::array<std::uint32_t, 3> groups, double group_seconds) {
  const std::optional<Spirv> spirv = with_fixed_grid(pipeline.spirv(), groups);
  if (!spirv)
    throw Unsupported(
        fmt::format("shader {} may run too long, and its use of gl_NumWorkGroups keeps it from being split",
                    pipeline.name()));
  const Pipeline part(recorder_->device(), pipeline.name(), *spirv, pipeline.path(),
                      VK_PIPELINE_CREATE_DISPATCH_BASE, pipeline.target());
  const auto [width, height, depth] = groups;
  const double first_size = aim_seconds / group_seconds;
  double size = first_size;
  for (std::uint32_t x = 0, y = 0, z = 0; z < depth;) {
    const auto most = static_cast<std::uint32_t>(std::clamp(size, 1.0, 0x1p31));
    const std::uint32_t columns = std::min(most, width - x);
    const std::uint32_t rows = columns == width ? std::min(most / width, height - y) : 1;
    record_dispatch(*recorder_, part, set, push, {columns, rows, 1}, std::array{x, y, z});
    // Groups differ in cost, so a run of cheap ones may not raise the size far.
    size = std::min({columns * rows * aim_seconds / submit_(), 2 * std::max(size, 1.0), 8 * first_size});
    x = (x + columns) % width;
    if (x == 0) y = (y + rows) % height;
    if (x == 0 && y == 0) ++z;
  }
  pending_seconds_ = 0;
}

}  // namespace rainbench::gpu
