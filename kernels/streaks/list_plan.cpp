#include "kernels/streaks/list_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/gpu/recorder.h"
#include "kernels/streaks/geometry.h"
#include "reference/params/names.h"

namespace rainbench::kernels {
namespace {

// As in lists.glsl.
constexpr std::uint64_t count_bytes = 32;
constexpr std::uint64_t header_bytes = 64;
constexpr std::uint64_t particle_bytes = 4;
constexpr std::uint64_t capacity_step = 8;
constexpr std::uint64_t most_capacity = 0x1fff * capacity_step;

// One group draws a whole list, so a longer one holds up a frame that has little else to do.
constexpr std::uint64_t always_short = 1024;

std::uint64_t longest_list(std::optional<std::uint32_t> loop_limit) {
  // An invocation that draws a bin spends at most this many loop iterations for each of its streaks.
  constexpr std::uint32_t iterations_per_streak = 12;
  return std::clamp<std::uint64_t>(loop_limit.value_or(UINT32_MAX) / iterations_per_streak, 1, most_capacity);
}

// A count with this mean exceeds it less than once in 10^15 times.
double most_of(double mean) { return mean + 8 * std::sqrt(mean) + 16; }

double mean_length(Extent size, const ParticleParams& params) {
  return streaks_in_box(params, size, bin_size.width, bin_size.height);
}

std::uint64_t needed_length(double mean, const ParticleParams& params) {
  const double enough = std::clamp<double>(params.count, 1, most_of(mean));
  return gpu::divide_up(static_cast<std::uint64_t>(enough), capacity_step) * capacity_step;
}

// A group of spans.glsl visits each bin in the box of each of its streaks, and a strip cuts those boxes.
std::uint32_t most_rows(std::optional<std::uint32_t> loop_limit, Extent size, const ParticleParams& params) {
  const Extent bins = bins_in(size);
  if (!loop_limit) return bins.height;
  constexpr double group_size = 128, iterations_per_bin = 9;
  const double particles = std::min<double>(params.count, 4 * group_size);
  double visits = 0, nearer = 0;
  for (double depth = nearest_depth; depth < params.sight; depth *= 2) {
    const double streaks = std::min(particles, most_of(particles * share_in_view(params, size, 2 * depth)));
    const Extent box = bins_in(largest_box(params, size, depth));
    visits +=
        (streaks - nearer) * std::min(box.width + 1, bins.width) * std::min(box.height + 1, bins.height);
    nearer = streaks;
  }
  const double allowed = *loop_limit * group_size / iterations_per_bin;
  if (visits <= allowed) return bins.height;
  return static_cast<std::uint32_t>(std::clamp<double>(allowed / (nearer * bins.width), 1, bins.height));
}

// Beside the time that the whole device takes for the particles.
std::uint64_t bearable_length(std::optional<std::uint32_t> loop_limit, const ParticleParams& params) {
  constexpr std::uint64_t groups_at_work = 128;
  return std::min(std::max(always_short, params.count / groups_at_work), longest_list(loop_limit));
}

// Neighbouring ways to draw are equally fast near these limits on an H100.
BinLoad load_of(Extent bins, double mean_length) {
  const double bins_a_streak = static_cast<double>(bins.pixels()) / mean_length;
  if (mean_length > 192 && bins_a_streak < 1.2) return BinLoad::heaviest;
  if (mean_length <= 20 || bins_a_streak >= 28) return BinLoad::light;
  return bins_a_streak < 7.5 ? BinLoad::heavy : BinLoad::moderate;
}

}  // namespace

Extent bins_in(Extent size) {
  if (size.pixels() == 0) throw gpu::Error(fmt::format("a frame of {} is empty", to_string(size)));
  return {gpu::divide_up(size.width, bin_size.width), gpu::divide_up(size.height, bin_size.height)};
}

ListMemory list_memory(const gpu::DeviceLimits& limits, Extent size, const ParticleParams& heaviest) {
  const std::uint64_t bins = bins_in(size).pixels();
  const std::uint64_t needed = needed_length(mean_length(size, heaviest), heaviest);
  const std::uint64_t bearable = bearable_length(limits.loop_iterations, heaviest);
  const std::uint64_t wanted = header_bytes + bins * std::min(needed, bearable) * particle_bytes;
  const std::uint64_t allowed =
      std::min({limits.storage_buffer_bytes, limits.memory_bytes / 8, std::uint64_t{1} << 30});
  return {
      .count_bytes = ListMemory{}.count_bytes + bins * count_bytes,
      .list_bytes = std::max(std::min(wanted, allowed), header_bytes + bins * capacity_step * particle_bytes),
      // Where loops are limited, a heavier frame has no other way.
      .with_sums = needed > bearable || limits.loop_iterations.has_value()};
}

std::uint32_t Strips::word(std::uint32_t first_row) const {
  return capacity / capacity_step | first_row << 13 | rows << 22;
}

Strips strips_for(std::uint64_t list_bytes, std::optional<std::uint32_t> loop_limit, Extent size,
                  const ParticleParams& params) {
  const Extent bins = bins_in(size);
  const double mean = mean_length(size, params);
  const std::uint64_t needed = needed_length(mean, params);
  const std::uint64_t in_a_column = (list_bytes - header_bytes) / particle_bytes / bins.width;
  const std::uint64_t capacity =
      std::min({needed, in_a_column / capacity_step * capacity_step, most_capacity});
  return {.capacity = static_cast<std::uint32_t>(capacity),
          .rows = static_cast<std::uint32_t>(
              std::min<std::uint64_t>(in_a_column / capacity, most_rows(loop_limit, size, params))),
          .crowded = needed > std::min(capacity, bearable_length(loop_limit, params)),
          .load = load_of(bins, mean)};
}

}  // namespace rainbench::kernels
