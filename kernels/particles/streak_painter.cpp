#include "kernels/particles/streak_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "kernels/blur/blur.h"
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

// A GPU that is short of registers could not run such a group, or only one.
gpu::Path group_path(const gpu::Device& device, BinLoad load) {
  const std::uint32_t most = std::min(device.limits().useful_group, device.limits().group_invocations);
  if (load == BinLoad::light || most < 256 || device.limits().few_registers) return gpu::Path::general;
  if (load == BinLoad::moderate) return gpu::Path::group_of_256;
  return gpu::Path::long_batches |
         (load == BinLoad::heavy || most < 512 ? gpu::Path::group_of_256 : gpu::Path::group_of_512);
}

std::vector<gpu::Path> shelter_paths(gpu::Device& device, std::string_view shader) {
  if (!device.state().interface_of(shader).takes_shelter) return {gpu::Path::general};
  return {gpu::Path::general, gpu::Path::sheltered};
}

void compile_draw(gpu::Device& device, std::string_view shader, gpu::Path path, Format format) {
  for (const gpu::Path shelter : shelter_paths(device, shader)) {
    for (const bool inset : {false, true})
      compile_between(device, shader, path | shelter | gpu::path_of(false, inset), format);
  }
}

// As trade_for_roofs() of draw_lists.glsl reads them.
void trade_for_roofs(ViewConstants& constants, const Extras& roofs) {
  constants.row_right = {roofs.texels_a_metre[0], roofs.texels_a_metre[1], roofs.height_line[0]};
  constants.row_up = {roofs.camera_texel[0], roofs.camera_texel[1], roofs.height_line[1]};
  constants.focal_radius = roofs.shelter_size[0];
  constants.length = roofs.shelter_size[1];
}

}  // namespace

struct StreakPainter::Draw {
  const Frames& frames;
  const ParticleParams& params;
  const StreakSource& source;
  Extent size;
  gpu::ImageView depth;
  gpu::Binding shelter;
  ViewConstants constants;
  const Blur* blur;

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
  for (const gpu::Path shelter : shelter_paths(device, shaders.scatter))
    device.pipeline(shaders.scatter, scatter_path(variant) | shelter);
  if (variant == Variant::plain) return;
  device.pipeline(shaders.list);
  for (const BinLoad load : {BinLoad::light, BinLoad::moderate, BinLoad::heavy, BinLoad::heaviest})
    compile_draw(device, shaders.draw, group_path(device, load), format);
}

void StreakPainter::compile_with_copies(gpu::Device& device, const StreakShaders& shaders, Format format) {
  if (!device.limits().few_registers)
    compile_draw(device, shaders.draw_with_copies, texel_path(format), format);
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

void StreakPainter::record_lists(gpu::Recorder& recorder, Extent size, const ParticleParams& params,
                                 const StreakSource& source) const {
  if (size.width > size_.width || size.height > size_.height)
    throw gpu::Error(
        fmt::format("a frame of {} does not fit a kernel for {}", to_string(size), to_string(size_)));
  check_affordable(params, size);
  if (scatters(size, params)) return;
  ViewConstants constants = view_constants(params, size);
  constants.source = source.push;
  constants.own = strips_for(lists_.bytes(), loop_limit_, size, params).word(0);
  list(recorder, constants, params, source, true);
}

void StreakPainter::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                           const ParticleParams& params, const StreakSource& source,
                           std::span<const StreakSource> further, const Blur* blur) const {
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
            gpu::sampled(source.shelter ? source.shelter->map : no_depth_.view(), gpu::Sampling::fetched),
            view_constants(params, size),
            blur};
  draw.constants.source = source.push;
  if (depth && params.depth_range) draw.constants.depth_line = depth_line(*params.depth_range);
  if (scatters(size, params)) return scatter(recorder, draw, further);
  draw_lists(recorder, draw);
}

void StreakPainter::scatter(gpu::Recorder& recorder, const Draw& draw,
                            std::span<const StreakSource> further) const {
  if (draw.source.shelter) record_extras(recorder, extras_, extras_of(draw.params, draw.source.shelter));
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
    recorder.dispatch(
        add, {source.buffer, draw.sampled_depth(), sums, {}, {}, {}, gpu::storage(extras_), draw.shelter},
        constants, gpu::each_of(device, add, draw.params.count, slots * constants.own));
  };
  recorder.dispatch(device.pipeline("sums_clear"), {sums}, gpu::each_pixel(draw.size));
  add_streaks(draw.source);
  std::ranges::for_each(further, add_streaks);
  recorder.dispatch(resolve, {sums, gpu::sampled(draw.frames.input), gpu::storage(draw.frames.output)},
                    ResolvePush{narrow(draw.params.colour), draw.size}, gpu::each_pixel(draw.size));
  if (draw.blur != nullptr) draw.blur->record(recorder, draw.frames.output, draw.frames.size);
}

void StreakPainter::list(gpu::Recorder& recorder, ViewConstants constants, const ParticleParams& params,
                         const StreakSource& source, bool early) const {
  // The draw's 128 bytes are full, so its colour goes through the lists, in place of what listing ignores.
  const auto [red, green, blue] = narrow(params.colour);
  constants.depth_line = {red, green};
  constants.opacity = blue;
  const auto push = std::bit_cast<decltype(listed_)::value_type>(constants);
  if (listed_ != push) {
    if (listed_) recorder.fill(counts_, 0);  // no draw will empty those lists
    const gpu::Pipeline& pipeline = recorder.device().pipeline(source.shaders.list);
    recorder.dispatch(pipeline, {source.buffer, source.fresh, gpu::storage(lists_), gpu::storage(counts_)},
                      push, gpu::each_of(recorder.device(), pipeline, std::max(params.count, 1U)));
  }
  listed_ = early ? std::optional(push) : std::nullopt;
}

void StreakPainter::draw_lists(gpu::Recorder& recorder, const Draw& draw) const {
  const Strips strips = strips_for(lists_.bytes(), loop_limit_, draw.size, draw.params);
  gpu::Device& device = recorder.device();
  const StreakSource& source = draw.source;
  const gpu::Path group = group_path(device, strips.load);
  // Only small groups make the copies, which saves more than larger ones would at a moderate load.
  const bool with_copies = draw.blur != nullptr && !gpu::includes(group, gpu::Path::long_batches) &&
                           !device.limits().few_registers &&
                           draw.frames.output.format == draw.blur->quarter().view().format;
  const std::string_view shader = with_copies ? source.shaders.draw_with_copies : source.shaders.draw;
  const bool larger_depth = draw.depth.view != no_depth_.view().view && draw.depth.size != draw.size;
  const gpu::Pipeline& paint =
      pipeline_between(recorder, shader, draw.frames,
                       (with_copies ? texel_path(draw.blur->format()) : group) |
                           gpu::path_of(false, larger_depth) | draw.path(device, shader));
  ViewConstants listing = draw.constants;
  ViewConstants drawing = draw.constants;
  if (source.shelter) trade_for_roofs(drawing, extras_of(draw.params, source.shelter));
  for (std::uint32_t row = 0; row < bins_in(draw.size).height; row += strips.rows) {
    listing.own = drawing.own = strips.word(row);
    list(recorder, listing, draw.params, source, false);
    const std::uint32_t height =
        std::min(strips.rows * bin_size.height, draw.size.height - row * bin_size.height);
    recorder.dispatch(paint,
                      {source.buffer,
                       draw.sampled_depth(),
                       gpu::storage(lists_),
                       gpu::storage(counts_),
                       gpu::sampled(draw.frames.input),
                       gpu::storage(draw.frames.output),
                       {},
                       draw.shelter,
                       with_copies ? gpu::storage(draw.blur->quarter().view()) : gpu::Binding{},
                       with_copies ? gpu::storage(draw.blur->sixteenth().view()) : gpu::Binding{}},
                      drawing, gpu::each_pixel({draw.size.width, height}));
  }
  if (draw.blur != nullptr && !with_copies) draw.blur->record(recorder, draw.frames.output, draw.frames.size);
}

}  // namespace rainbench::kernels
