#include "kernels/particles/streak_painter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/particles/estimates.h"

namespace rainbench::kernels {
namespace {

// `View` of streak.glsl.
struct StreakView {
  std::array<float, 4> turn;
  Extent size;
  float focal;
  float sight;
  float radius;
  float length;
  float opacity;
  float ceiling;
};

struct StreakPush {
  StreakView view;
  std::array<std::uint32_t, 16> source;
  std::uint32_t tail;
};

struct DrawPush {
  Float3 colour;
  std::uint32_t capacity;
  Extent size;
};

// As in counts.glsl, stroke.glsl and streak.glsl.
constexpr std::uint64_t flags_before_counts = 2;
constexpr std::uint64_t stroke_bytes = 32;
constexpr Extent bin_size{16, 32};

std::uint64_t bin_count(Extent size) {
  return Extent{gpu::divide_up(size.width, bin_size.width), gpu::divide_up(size.height, bin_size.height)}
      .pixels();
}

std::uint32_t list_capacity(const gpu::DeviceLimits& limits, Extent size, const ParticleParams& params) {
  // An invocation of strokes_draw.comp spends at most this many loop iterations for each streak of its bin.
  constexpr std::uint32_t iterations_per_streak = 12;
  const double mean = streaks_in_square(params, size, bin_size.height);
  const double enough = std::min<double>(mean + 8 * std::sqrt(mean) + 16, params.count);
  const std::uint64_t bytes =
      std::min({limits.storage_buffer_bytes, limits.memory_bytes / 8, std::uint64_t{1} << 30});
  const std::uint64_t allowed =
      std::min<std::uint64_t>(bytes / stroke_bytes / bin_count(size),
                              limits.loop_iterations.value_or(UINT32_MAX) / iterations_per_streak);
  return static_cast<std::uint32_t>(
      std::max<std::uint64_t>(std::min(static_cast<std::uint64_t>(enough), allowed), 1));
}

StreakView view_of(const ParticleParams& params, Extent size) {
  const double yaw = params.yaw * std::numbers::pi / 180;
  const double pitch = params.pitch * std::numbers::pi / 180;
  return {
      .turn{narrow(std::cos(yaw)), narrow(std::sin(yaw)), narrow(std::cos(pitch)), narrow(std::sin(pitch))},
      .size = size,
      .focal = narrow(focal_length(params, size)),
      .sight = narrow(params.sight),
      .radius = narrow(params.radius),
      .length = narrow(params.length),
      .opacity = narrow(params.opacity),
      .ceiling = params.regions == 4 ? narrow(params.ceiling) : 0};
}

}  // namespace

struct StreakPainter::Draw {
  const Frames& frames;
  const ParticleParams& params;
  const StreakSource& source;
  gpu::Binding depth;

  [[nodiscard]] StreakPush push(std::uint32_t tail) const {
    return {view_of(params, frames.input.size), source.push, tail};
  }

  [[nodiscard]] const gpu::Pipeline& pipeline(gpu::Device& device, std::string_view stage) const {
    return device.pipeline(std::string(source.family).append("_").append(stage));
  }
};

StreakPainter::StreakPainter(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant)
    : size_(size),
      variant_(variant),
      loop_limit_(setup.device().limits().loop_iterations),
      capacity_(variant == Variant::tuned ? list_capacity(setup.device().limits(), size, params) : 0),
      no_depth_(setup, {1, 1}, VK_FORMAT_R32_SFLOAT),
      sums_(setup, size, VK_FORMAT_R32_UINT),
      counts_(setup.device(), (flags_before_counts + bin_count(size)) * sizeof(std::uint32_t)),
      lists_(setup.device(), bin_count(size) * capacity_ * stroke_bytes) {
  setup.fill(no_depth_, {.float32{1e30F}});
  setup.fill(sums_, {});
  setup.fill(counts_, 0);
}

std::uint32_t StreakPainter::shares(const ParticleParams& params) const {
  if (!loop_limit_) return 1;
  return static_cast<std::uint32_t>(std::ceil(largest_box(params, size_) / (0.9 * *loop_limit_)));
}

void StreakPainter::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                           const ParticleParams& params, const StreakSource& source,
                           std::span<const StreakSource> further) const {
  check_size(frames, size_);
  if (depth) check_size({*depth, *depth}, size_);
  check_affordable(params, size_);
  const Draw draw{frames, params, source,
                  gpu::sampled(depth.value_or(no_depth_.view()), gpu::Sampling::fetched)};
  if (variant_ == Variant::tuned) {
    record_binned(recorder, draw);
  } else {
    record_plain(recorder, draw, further);
  }
}

void StreakPainter::record_plain(gpu::Recorder& recorder, const Draw& draw,
                                 std::span<const StreakSource> further) const {
  gpu::Device& device = recorder.device();
  const gpu::Binding sums = gpu::storage(sums_.view());
  const gpu::Pipeline& scatter = draw.pipeline(device, "plain");
  const std::uint32_t split = shares(draw.params);
  recorder.dispatch(device.pipeline("sums_clear"), {sums}, gpu::each_pixel(size_));
  const auto add = [&](const Draw& part) {
    recorder.dispatch(scatter, {part.source.buffer, part.depth, sums}, part.push(split),
                      gpu::each_of(device, scatter, part.params.count, part.source.slots * split));
  };
  add(draw);
  for (const StreakSource& source : further) add({draw.frames, draw.params, source, draw.depth});
  recorder.dispatch(device.pipeline("sums_resolve"),
                    {sums, gpu::sampled(draw.frames.input), gpu::storage(draw.frames.output)},
                    narrow(draw.params.colour), gpu::each_pixel(size_));
}

void StreakPainter::record_binned(gpu::Recorder& recorder, const Draw& draw) const {
  gpu::Device& device = recorder.device();
  const gpu::Binding sums = gpu::storage(sums_.view());
  const gpu::Binding counts = gpu::storage(counts_);
  const gpu::Binding lists = gpu::storage(lists_);
  const gpu::Pipeline& bin = draw.pipeline(device, "bin");
  const gpu::Pipeline& spill = draw.pipeline(device, "spill");
  // A list's sum, in units of 2^-16, must stay below 2^32.
  const auto capacity =
      static_cast<std::uint32_t>(std::min<double>(capacity_, 65000 / std::max(draw.params.opacity, 0.01)));
  // A device that limits loops needs an invocation for every particle.
  constexpr std::uint32_t enough_to_fill_a_device = 1U << 15;
  const std::uint32_t spillers =
      loop_limit_ ? draw.params.count : std::min(draw.params.count, enough_to_fill_a_device);
  recorder.dispatch(bin, {draw.source.buffer, draw.source.fresh, lists, counts}, draw.push(capacity),
                    gpu::each_of(device, bin, draw.params.count));
  recorder.dispatch(spill, {draw.source.buffer, draw.depth, sums, counts}, draw.push(capacity),
                    gpu::each_of(device, spill, spillers, shares(draw.params)));
  recorder.dispatch(
      device.pipeline("strokes_draw"),
      {gpu::sampled(draw.frames.input), draw.depth, sums, counts, lists, gpu::storage(draw.frames.output)},
      DrawPush{narrow(draw.params.colour), capacity, size_}, gpu::each_pixel(size_));
}

}  // namespace rainbench::kernels
