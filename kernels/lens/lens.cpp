#include "kernels/lens/lens.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/common/dispatch.h"
#include "kernels/copy/copy.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

struct LensPush {
  Extent size;
  float wetness;
  float edge;
  float reach;
  float opacity;
  std::uint32_t seed;
  Walk walk;
  std::array<std::uint32_t, 2> span_bits;
};

// The pixel centres of a tile's side lie within 2 to the power of this many of the smallest cells.
std::uint32_t span_bits(std::uint32_t tile_side, std::uint32_t frame_side, std::uint32_t height) {
  constexpr std::uint32_t most_cells = 21;
  return std::bit_width((std::min(tile_side, frame_side) - 1) * most_cells / height + 1);
}

}  // namespace

void Lens::compile(gpu::Device& device, Format format, Variant variant) {
  Blur::compile(device, format, variant);
  if (variant == Variant::plain) return compile_between(device, "lens_plain", gpu::Path::general, format);
  compile_copies(device, format);
  for (const bool large_cells : {false, true}) {
    for (const bool inset : {false, true})
      compile_between(device, "lens_tuned", gpu::path_of(large_cells, inset), format);
  }
}

void Lens::resize(gpu::Recorder& setup, Extent size) {
  if (size.pixels() > 0) setup.keep(std::exchange(blur_, Blur(setup, size, blur_.format(), variant_)));
}

void Lens::record(gpu::Recorder& recorder, const Frames& frames, const LensParams& params) const {
  check_ranges(params);
  frame_size(frames, variant_, blur_.size());
  if (variant_ == Variant::tuned && params.wetness == 0) {
    record_fastest_copy(recorder, frames, blur_.format());
    return;
  }
  blur_.record(recorder, frames.input, frames.size);
  record_drops(recorder, frames, params, Walk::backwards);
}

void Lens::record_drops(gpu::Recorder& recorder, const Frames& frames, const LensParams& params,
                        Walk walk) const {
  check_ranges(params);
  const Extent size = frame_size(frames, variant_, blur_.size());
  const bool tuned = variant_ == Variant::tuned;
  const std::string_view shader = tuned ? "lens_tuned" : "lens_plain";
  const auto tile = recorder.device().state().interface_of(shader).footprint;
  const LensPush push{
      size,
      narrow(params.wetness),
      narrow(params.edge),
      narrow(params.reach),
      narrow(params.opacity),
      params.seed,
      walk,
      {span_bits(tile[0], size.width, size.height), span_bits(tile[1], size.height, size.height)}};
  const bool large_cells = tuned && std::ranges::max(push.span_bits) == 1;
  recorder.dispatch(
      pipeline_between(recorder, shader, frames, gpu::path_of(large_cells, size != blur_.size())),
      {gpu::sampled(frames.input), gpu::sampled(blur_.quarter().view()),
       gpu::sampled(blur_.sixteenth().view()), gpu::storage(frames.output)},
      push, gpu::each_pixel(push.size));
}

}  // namespace rainbench::kernels
