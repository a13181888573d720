#include "kernels/particles/streak_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "kernels/common/in_place.h"
#include "kernels/particles/estimates.h"
#include "kernels/streaks/list_plan.h"
#include "kernels/streaks/view_constants.h"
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

ShaderName listing_shader(std::string_view family) { return {family, "list", false}; }
ShaderName drawing_shader(std::string_view family) { return {"streaks_draw", family, false}; }

// Replacing only shaders that list strokes selects them for every frame.
bool strokes_selected(const gpu::Device& device, std::string_view family) {
  if (device.replaces(listing_shader(family)) || device.replaces(drawing_shader(family))) return false;
  return std::ranges::any_of(std::array{false, true}, [&](bool engine) {
    return device.replaces(ShaderName(family, "bin", engine)) ||
           device.replaces(ShaderName(family, "spill", engine)) ||
           device.replaces(ShaderName("strokes", "draw", engine));
  });
}

ListMemory memory_for(const gpu::Device& device, Extent size, const ParticleParams& params, Variant variant,
                      std::string_view family) {
  const ListMemory lists = list_memory(device.limits(), size, params, strokes_selected(device, family));
  return variant == Variant::tuned ? lists : ListMemory{.with_sums = true};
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

StreakPainter::StreakPainter(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant,
                             std::string_view family)
    : StreakPainter(setup, size, variant, memory_for(setup.device(), size, params, variant, family)) {}

StreakPainter::StreakPainter(gpu::Recorder& setup, Extent size, Variant variant, const ListMemory& memory)
    : size_(size),
      variant_(variant),
      loop_limit_(setup.device().limits().loop_iterations),
      no_depth_(setup, {1, 1}, VK_FORMAT_R32_SFLOAT),
      counts_(setup.device(), memory.count_bytes),
      lists_(setup.device(), memory.list_bytes) {
  setup.fill(no_depth_, {.float32{1e30F}});
  setup.fill(counts_, 0);
  if (memory.with_sums) setup.fill(sums_.emplace(setup, size, VK_FORMAT_R32_UINT), {});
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
  if (variant == Variant::plain) return;
  device.pipeline(listing_shader(family));
  for (const bool inset : {false, device.interface_of(drawing_shader(family)).takes_inset})
    compile_between(device, drawing_shader(family), gpu::path_of(false, inset), format);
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
  if (variant_ == Variant::plain) return record_plain(recorder, draw, further);
  const Strips strips = strips_for(lists_.bytes(), loop_limit_, size, params);
  if (sums_ && (!strips.suit || strokes_selected(recorder.device(), source.family)))
    return record_strokes(recorder, draw);
  record_lists(recorder, draw, strips);
}

void StreakPainter::record_plain(gpu::Recorder& recorder, const Draw& draw,
                                 std::span<const StreakSource> further) const {
  gpu::Device& device = recorder.device();
  const gpu::Binding sums = gpu::storage(sums_->view());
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

void StreakPainter::record_lists(gpu::Recorder& recorder, const Draw& draw, const Strips& strips) const {
  gpu::Device& device = recorder.device();
  const gpu::Binding counts = gpu::storage(counts_);
  const gpu::Binding lists = gpu::storage(lists_);
  const StreakSource& source = draw.source;
  const gpu::Pipeline& list = device.pipeline(listing_shader(source.family));
  const bool larger_depth = draw.depth.view != no_depth_.view().view && draw.depth.size != draw.size;
  const gpu::Pipeline& paint = pipeline_between(recorder, drawing_shader(source.family), draw.frames,
                                                gpu::path_of(false, larger_depth));
  EngineConstants drawing = engine_constants(draw.params, draw.size);
  drawing.source = source.push;
  drawing.depth_line = draw.depth_line;
  // The draw's 128 bytes are full, so its colour goes through the lists, in place of what listing ignores.
  EngineConstants listing = drawing;
  const auto [red, green, blue] = narrow(draw.params.colour);
  listing.depth_line = {red, green};
  listing.opacity = blue;
  for (std::uint32_t row = 0; row < bins_in(draw.size).height; row += strips.rows) {
    listing.own = drawing.own = strips.word(row);
    recorder.dispatch(list, {source.buffer, source.fresh, lists, counts}, listing,
                      gpu::each_of(device, list, std::max(draw.params.count, 1U)));
    const std::uint32_t height =
        std::min(strips.rows * bin_size.height, draw.size.height - row * bin_size.height);
    recorder.dispatch(paint,
                      {source.buffer, draw.sampled_depth(), lists, counts, gpu::sampled(draw.frames.input),
                       gpu::storage(draw.frames.output)},
                      drawing, gpu::each_pixel({draw.size.width, height}));
  }
}

void StreakPainter::record_strokes(gpu::Recorder& recorder, const Draw& draw) const {
  const gpu::Binding sums = gpu::storage(sums_->view());
  const gpu::Binding counts = gpu::storage(counts_);
  const gpu::Binding lists = gpu::storage(lists_);
  const StreakSource& source = draw.source;
  const std::uint32_t capacity = stroke_capacity(lists_.bytes(), loop_limit_, draw.size, draw.params);
  // A device that limits loops needs an invocation for every particle.
  constexpr std::uint32_t enough_to_fill_a_device = 1U << 15;
  const std::uint32_t spillers =
      loop_limit_ ? draw.params.count : std::min(draw.params.count, enough_to_fill_a_device);
  draw.dispatch(recorder, "bin", {source.buffer, source.fresh, lists, counts}, source, capacity,
                draw.params.count, 1);
  draw.dispatch(recorder, "spill", {source.buffer, draw.sampled_depth(), sums, counts}, source, capacity,
                spillers, shares_at(draw.size, draw.params, loop_limit_));
  const auto draw_strokes = [&](const auto& push) {
    recorder.dispatch(pipeline_between(recorder, ShaderName("strokes", "draw", draw.engine), draw.frames),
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
