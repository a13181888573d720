#include "kernels/particles/streak_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "kernels/particles/estimates.h"
#include "kernels/particles/view_constants.h"
#include "reference/params/names.h"

namespace rainbench::kernels {
namespace {

struct DrawPush {
  Float3 colour;
  std::uint32_t capacity;
  Extent size;
};

struct EngineDrawPush {
  DrawPush draw;
  Float2 depth_line;
  Float2 per_depth_size;
};

// Put together on the stack, since a frame allocates nothing. Clang cannot link Debian 12's fmt::format_to_n.
class ShaderName {
 public:
  ShaderName(std::string_view family, std::string_view stage, bool engine) {
    for (const std::string_view part :
         std::array<std::string_view, 4>{family, "_", stage, engine ? "_engine" : ""})
      end_ += part.copy(letters_.data() + end_, letters_.size() - end_);
  }

  operator std::string_view() const { return {letters_.data(), end_}; }

 private:
  std::array<char, 64> letters_{};
  std::size_t end_ = 0;
};

// As in counts.glsl, stroke.glsl and streak.glsl.
constexpr std::uint64_t flags_before_counts = 2;
constexpr std::uint64_t stroke_bytes = 32;
constexpr Extent bin_size{16, 32};

std::uint64_t bin_count(Extent size) {
  if (size.pixels() == 0) throw gpu::Error(fmt::format("a frame of {} is empty", to_string(size)));
  return Extent{gpu::divide_up(size.width, bin_size.width), gpu::divide_up(size.height, bin_size.height)}
      .pixels();
}

std::uint32_t longest_list(std::optional<std::uint32_t> loop_limit) {
  // An invocation of draw_strokes.glsl spends at most this many loop iterations for each streak of its bin.
  constexpr std::uint32_t iterations_per_streak = 12;
  return std::max(loop_limit.value_or(UINT32_MAX) / iterations_per_streak, 1U);
}

std::uint32_t list_capacity(const gpu::DeviceLimits& limits, Extent size, const ParticleParams& params) {
  const double mean = streaks_in_square(params, size, bin_size.height);
  const double enough = std::min<double>(mean + 8 * std::sqrt(mean) + 16, params.count);
  const std::uint64_t bytes =
      std::min({limits.storage_buffer_bytes, limits.memory_bytes / 8, std::uint64_t{1} << 30});
  const std::uint64_t allowed =
      std::min<std::uint64_t>(bytes / stroke_bytes / bin_count(size), longest_list(limits.loop_iterations));
  return static_cast<std::uint32_t>(
      std::max<std::uint64_t>(std::min(static_cast<std::uint64_t>(enough), allowed), 1));
}

std::uint32_t shares_at(Extent size, const ParticleParams& params, std::optional<std::uint32_t> loop_limit) {
  if (!loop_limit) return 1;
  return static_cast<std::uint32_t>(std::ceil(largest_box(params, size) / (0.9 * *loop_limit)));
}

}  // namespace

struct StreakPainter::Draw {
  const Frames& frames;
  const ParticleParams& params;
  const StreakSource& source;
  Extent size;
  gpu::ImageView depth;
  Float2 depth_line;  // 0 for metres
  bool engine;        // it needs the shaders of engine_view.glsl

  [[nodiscard]] gpu::Binding sampled_depth() const { return gpu::sampled(depth, gpu::Sampling::fetched); }

  // Runs a shader that takes the view and the source, on `copies` of `count` particles.
  void dispatch(gpu::Recorder& recorder, std::string_view stage, std::initializer_list<gpu::Binding> bindings,
                const StreakSource& from, std::uint32_t own, std::uint32_t count,
                std::uint32_t copies) const {
    const gpu::Pipeline& pipeline = recorder.device().pipeline(ShaderName(from.family, stage, engine));
    const auto send = [&](auto constants) {
      constants.source = from.push;
      constants.own = own;
      recorder.dispatch(pipeline, bindings, constants,
                        gpu::each_of(recorder.device(), pipeline, count, copies));
    };
    if (!engine) return send(level_constants(params, size));
    EngineConstants constants = engine_constants(params, size);
    constants.depth_line = depth_line;
    send(constants);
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

void StreakPainter::compile(gpu::Device& device, std::string_view family, Format format, Variant variant) {
  for (const bool engine : {false, true}) {
    if (variant == Variant::plain) {
      device.pipeline(ShaderName(family, "plain", engine));
      device.pipeline("sums_clear");
      device.pipeline("sums_resolve", gpu::Path::general, format);
    } else {
      device.pipeline(ShaderName(family, "bin", engine));
      device.pipeline(ShaderName(family, "spill", engine));
      device.pipeline(ShaderName("strokes", "draw", engine), gpu::Path::general, format);
    }
  }
}

std::uint32_t StreakPainter::shares(const ParticleParams& params) const {
  return shares_at(size_, params, loop_limit_);
}

void StreakPainter::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                           const ParticleParams& params, const StreakSource& source,
                           std::span<const StreakSource> further) const {
  const Extent size = frame_size(frames, variant_, size_);
  if (depth && (frames.size ? depth->size.width < size.width || depth->size.height < size.height
                            : depth->size != size))
    throw gpu::Error(
        fmt::format("a depth of {} does not fit a frame of {}", to_string(depth->size), to_string(size)));
  if (depth) frame_size({*depth, *depth, frames.size}, variant_, size_);
  if (depth && gpu::holds_depth(depth->format) && !params.depth_range)
    throw gpu::Error("a depth buffer does not hold metres, so the parameters need a depth_range");
  check_affordable(params, size);
  const bool projected = depth && params.depth_range;
  const Draw draw{.frames = frames,
                  .params = params,
                  .source = source,
                  .size = size,
                  .depth = depth.value_or(no_depth_.view()),
                  .depth_line = projected ? depth_line(*params.depth_range) : Float2{},
                  .engine = projected || !is_level(params) || (depth && depth->size != size)};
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
  const std::uint32_t split = shares(draw.params);
  recorder.dispatch(device.pipeline("sums_clear"), {sums}, gpu::each_pixel(size_));
  const auto add = [&](const StreakSource& source) {
    draw.dispatch(recorder, "plain", {source.buffer, draw.sampled_depth(), sums}, source, split,
                  draw.params.count, source.slots * split);
  };
  add(draw.source);
  std::ranges::for_each(further, add);
  recorder.dispatch(pipeline_for(recorder, "sums_resolve", draw.frames.output),
                    {sums, gpu::sampled(draw.frames.input), gpu::storage(draw.frames.output)},
                    narrow(draw.params.colour), gpu::each_pixel(size_));
}

void StreakPainter::record_binned(gpu::Recorder& recorder, const Draw& draw) const {
  const gpu::Binding sums = gpu::storage(sums_.view());
  const gpu::Binding counts = gpu::storage(counts_);
  const gpu::Binding lists = gpu::storage(lists_);
  const StreakSource& source = draw.source;
  // A smaller frame has more streaks in each bin, and fewer bins to share the lists.
  const auto room = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      capacity_ * bin_count(size_) / bin_count(draw.size), longest_list(loop_limit_)));
  // A list's sum, in units of 2^-16, must stay below 2^32.
  const auto capacity =
      static_cast<std::uint32_t>(std::min<double>(room, 65000 / std::max(draw.params.opacity, 0.01)));
  // A device that limits loops needs an invocation for every particle.
  constexpr std::uint32_t enough_to_fill_a_device = 1U << 15;
  const std::uint32_t spillers =
      loop_limit_ ? draw.params.count : std::min(draw.params.count, enough_to_fill_a_device);
  draw.dispatch(recorder, "bin", {source.buffer, source.fresh, lists, counts}, source, capacity,
                draw.params.count, 1);
  draw.dispatch(recorder, "spill", {source.buffer, draw.sampled_depth(), sums, counts}, source, capacity,
                spillers, shares_at(draw.size, draw.params, loop_limit_));
  const auto draw_strokes = [&](const auto& push) {
    recorder.dispatch(pipeline_for(recorder, ShaderName("strokes", "draw", draw.engine), draw.frames.output),
                      {gpu::sampled(draw.frames.input), draw.sampled_depth(), sums, counts, lists,
                       gpu::storage(draw.frames.output)},
                      push, gpu::each_pixel(draw.size));
  };
  const DrawPush push{narrow(draw.params.colour), capacity, draw.size};
  if (!draw.engine) return draw_strokes(push);
  draw_strokes(EngineDrawPush{
      push, draw.depth_line, {narrow(1.0 / draw.depth.size.width), narrow(1.0 / draw.depth.size.height)}});
}

}  // namespace rainbench::kernels
