#include "kernels/particles/streak_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/streaks/extras.h"
#include "kernels/streaks/geometry.h"
#include "kernels/streaks/view_constants.h"
#include "reference/params/names.h"

namespace rainbench::kernels {
namespace {

struct ResolvePush {
  Float3 colour;
  alignas(8) Extent size;
};

gpu::Path scatter_path(Variant variant) { return gpu::path_of(variant == Variant::tuned, false); }

}  // namespace

struct StreakPainter::Draw {
  const Frames& frames;
  const ParticleParams& params;
  const StreakSource& source;
  Extent size;
  gpu::ImageView depth;
  gpu::Binding extras;
  gpu::Binding shelter;
  ViewConstants constants;

  [[nodiscard]] gpu::Path path(gpu::Device& device, std::string_view shader) const {
    return shelter_path(device, shader, source.shelter.has_value());
  }
  [[nodiscard]] gpu::Binding sampled_depth() const { return gpu::sampled(depth, gpu::Sampling::fetched); }
};

StreakPainter::StreakPainter(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant)
    : size_(size),
      variant_(variant),
      loop_limit_(setup.device().limits().loop_iterations),
      memory_(list_memory(setup.device().limits(), size, params)),
      no_depth_(setup, {1, 1}, VK_FORMAT_R32_SFLOAT),
      counts_(setup.device(), (variant == Variant::tuned ? memory_ : ListMemory{}).count_bytes),
      lists_(setup.device(), variant == Variant::tuned ? memory_.list_bytes : 0),
      extras_(setup.device(), sizeof(Extras)) {
  setup.fill(no_depth_, {.float32{1e30F}});
  setup.fill(counts_, 0);
  if (memory_.with_sums || variant == Variant::plain) sums_.emplace(setup, size, VK_FORMAT_R32_UINT);
}

void StreakPainter::compile(gpu::Device& device, const StreakShaders& shaders, Format format,
                            Variant variant) {
  device.pipeline("sums_clear");
  device.pipeline(extras_shader);
  compile_between(device, "sums_resolve", gpu::Path::general, format);
  const bool takes_shelter = std::ranges::all_of(
      std::array{shaders.scatter, shaders.list, shaders.draw},
      [&](std::string_view shader) { return device.state().interface_of(shader).takes_shelter; });
  for (const gpu::Path shelter : {gpu::Path::general, gpu::Path::sheltered}) {
    if (shelter == gpu::Path::sheltered && !takes_shelter) break;
    device.pipeline(shaders.scatter, scatter_path(variant) | shelter);
    if (variant == Variant::plain) continue;
    device.pipeline(shaders.list, shelter);
    for (const bool inset : {false, true})
      compile_between(device, shaders.draw, gpu::path_of(false, inset) | shelter, format);
  }
}

bool StreakPainter::scatters(Extent size, const ParticleParams& params) const {
  return variant_ == Variant::plain ||
         (sums_ && strips_for(lists_.bytes(), loop_limit_, size, params).crowded);
}

std::uint32_t StreakPainter::shares(Extent size, const ParticleParams& params) const {
  if (!loop_limit_) return 1;
  const auto pixels = static_cast<double>(largest_box(params, size).pixels());
  return static_cast<std::uint32_t>(std::ceil(pixels / (0.9 * *loop_limit_)));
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
  Draw draw{frames,
            params,
            source,
            size,
            depth.value_or(no_depth_.view()),
            gpu::storage(extras_),
            gpu::sampled(source.shelter ? source.shelter->map : no_depth_.view(), gpu::Sampling::fetched),
            view_constants(params, size)};
  draw.constants.source = source.push;
  if (depth && params.depth_range) draw.constants.depth_line = depth_line(*params.depth_range);
  if (source.shelter) record_extras(recorder, extras_, extras_of(params, source.shelter));
  if (scatters(size, params)) return scatter(recorder, draw, further);
  draw_lists(recorder, draw);
}

void StreakPainter::scatter(gpu::Recorder& recorder, const Draw& draw,
                            std::span<const StreakSource> further) const {
  gpu::Device& device = recorder.device();
  const gpu::Binding sums = gpu::storage(sums_->view());
  const std::string_view shader = draw.source.shaders.scatter;
  const gpu::Pipeline& add = device.pipeline(shader, scatter_path(variant_) | draw.path(device, shader));
  const gpu::Pipeline& resolve = pipeline_between(recorder, "sums_resolve", draw.frames);
  ViewConstants constants = draw.constants;
  constants.own = shares(draw.size, draw.params);
  const auto add_streaks = [&](const StreakSource& source) {
    constants.source = source.push;
    const std::uint32_t slots = variant_ == Variant::plain ? source.slots : 1;
    recorder.dispatch(add, {source.buffer, draw.sampled_depth(), sums, {}, {}, {}, draw.extras, draw.shelter},
                      constants, gpu::each_of(device, add, draw.params.count, slots * constants.own));
  };
  recorder.dispatch(device.pipeline("sums_clear"), {sums}, gpu::each_pixel(draw.size));
  add_streaks(draw.source);
  std::ranges::for_each(further, add_streaks);
  recorder.dispatch(resolve, {sums, gpu::sampled(draw.frames.input), gpu::storage(draw.frames.output)},
                    ResolvePush{narrow(draw.params.colour), draw.size}, gpu::each_pixel(draw.size));
}

void StreakPainter::draw_lists(gpu::Recorder& recorder, const Draw& draw) const {
  const Strips strips = strips_for(lists_.bytes(), loop_limit_, draw.size, draw.params);
  gpu::Device& device = recorder.device();
  const gpu::Binding counts = gpu::storage(counts_);
  const gpu::Binding lists = gpu::storage(lists_);
  const StreakSource& source = draw.source;
  const gpu::Pipeline& list = device.pipeline(source.shaders.list, draw.path(device, source.shaders.list));
  const bool larger_depth = draw.depth.view != no_depth_.view().view && draw.depth.size != draw.size;
  const gpu::Pipeline& paint =
      pipeline_between(recorder, source.shaders.draw, draw.frames,
                       gpu::path_of(false, larger_depth) | draw.path(device, source.shaders.draw));
  ViewConstants drawing = draw.constants;
  // The draw's 128 bytes are full, so its colour goes through the lists, in place of what listing ignores.
  ViewConstants listing = drawing;
  const auto [red, green, blue] = narrow(draw.params.colour);
  listing.depth_line = {red, green};
  listing.opacity = blue;
  for (std::uint32_t row = 0; row < bins_in(draw.size).height; row += strips.rows) {
    listing.own = drawing.own = strips.word(row);
    recorder.dispatch(list, {source.buffer, source.fresh, lists, counts, {}, {}, draw.extras, draw.shelter},
                      listing, gpu::each_of(device, list, std::max(draw.params.count, 1U)));
    const std::uint32_t height =
        std::min(strips.rows * bin_size.height, draw.size.height - row * bin_size.height);
    recorder.dispatch(paint,
                      {source.buffer, draw.sampled_depth(), lists, counts, gpu::sampled(draw.frames.input),
                       gpu::storage(draw.frames.output), draw.extras, draw.shelter},
                      drawing, gpu::each_pixel({draw.size.width, height}));
  }
}

}  // namespace rainbench::kernels
