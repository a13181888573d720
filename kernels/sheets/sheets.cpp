#include "kernels/sheets/sheets.h"

#include <algorithm>

#include "kernels/common/dispatch.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

struct SheetsPush {
  Float3 colour;
  float per_height;
  Extent size;
  Float3 scrolls;
  std::uint32_t strip;
};

// How a frame is cut into strips of columns. An invocation takes a pixel of each.
struct SheetStrips {
  std::uint32_t width;
  gpu::Path path;
};

constexpr gpu::Path three_strips = gpu::Path::general, two_strips = gpu::Path::shortened,
                    tall_halves = gpu::Path::shortened | gpu::Path::unshared;

// The layers repeat after a frame's height, so strips that are whole heights wide share their samples. A tall
// frame has few to share, and is cut in half between two tiles.
SheetStrips strips_of(Extent size, Variant variant) {
  if (variant != Variant::tuned) return {size.width, gpu::Path::general};
  if (4 * size.width < 5 * size.height)
    return {std::min(gpu::divide_up(size.width, 32U) * 16, size.width), tall_halves};
  const std::uint32_t width = gpu::divide_up(size.width, 3 * size.height) * size.height;
  return {width, 2 * width >= size.width ? two_strips : three_strips};
}

std::string_view sheets_shader(Variant variant) {
  return variant == Variant::tuned ? "sheets_tuned" : "sheets_plain";
}

}  // namespace

Sheets::Sheets(gpu::Recorder& setup, std::span<const std::uint8_t> streaks, Extent streak_size,
               Variant variant)
    : streaks_(setup, streak_size, VK_FORMAT_R16_SFLOAT, gpu::Access::read_only), variant_(variant) {
  std::vector<std::uint16_t> halves(streaks.size());
  std::ranges::transform(streaks, halves.begin(), [](std::uint8_t code) { return half_of_512ths(2 * code); });
  setup.upload(streaks_, std::as_bytes(std::span(halves)));
}

void Sheets::compile(gpu::Device& device, Format format, Variant variant) {
  for (const gpu::Path path : {three_strips, two_strips, tall_halves})
    device.pipeline(sheets_shader(variant), variant == Variant::tuned ? path : gpu::Path::general, format);
}

void Sheets::record(gpu::Recorder& recorder, const Frames& frames, const SheetsParams& params) const {
  check_ranges(params);
  const Extent size = frame_size(frames, variant_);
  const auto scroll = [&](double scale, double speed) {
    return narrow(fraction(scale * speed * params.time));
  };
  const SheetStrips strips = strips_of(size, variant_);
  const SheetsPush push{narrow(params.colour),
                        narrow(1.0 / size.height),
                        size,
                        {scroll(1, 2), scroll(2, 1.4), scroll(4, 0.9)},
                        strips.width};
  recorder.dispatch(pipeline_for(recorder, sheets_shader(variant_), frames.output, strips.path),
                    {gpu::sampled(frames.input), gpu::sampled(streaks_.view(), gpu::Sampling::repeating),
                     gpu::storage(frames.output)},
                    push, gpu::each_pixel({strips.width, size.height}));
}

}  // namespace rainbench::kernels
