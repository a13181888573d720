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
  std::uint32_t period;
};

// The layers repeat after a frame's height.
std::uint32_t period_of(Extent size) {
  return std::min(gpu::divide_up(size.width, 3 * size.height) * size.height, size.width);
}

std::string_view sheets_shader(Variant variant) {
  return variant == Variant::tuned ? "sheets_tuned" : "sheets_plain";
}

gpu::Path path_for(Variant variant, bool two_periods) {
  return gpu::path_of(variant == Variant::tuned && two_periods, false);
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
  for (const bool two_periods : {false, true})
    device.pipeline(sheets_shader(variant), path_for(variant, two_periods), format);
}

void Sheets::record(gpu::Recorder& recorder, const Frames& frames, const SheetsParams& params) const {
  check_ranges(params);
  const Extent size = frame_size(frames, variant_);
  const auto scroll = [&](double scale, double speed) {
    return narrow(fraction(scale * speed * params.time));
  };
  const SheetsPush push{narrow(params.colour),
                        narrow(1.0 / size.height),
                        size,
                        {scroll(1, 2), scroll(2, 1.4), scroll(4, 0.9)},
                        variant_ == Variant::tuned ? period_of(size) : size.width};
  recorder.dispatch(pipeline_for(recorder, sheets_shader(variant_), frames.output,
                                 path_for(variant_, 2 * push.period >= size.width)),
                    {gpu::sampled(frames.input), gpu::sampled(streaks_.view(), gpu::Sampling::repeating),
                     gpu::storage(frames.output)},
                    push, gpu::each_pixel({push.period, size.height}));
}

}  // namespace rainbench::kernels
