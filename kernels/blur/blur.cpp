#include "kernels/blur/blur.h"

#include "kernels/common/dispatch.h"
#include "reference/params/formats.h"

namespace rainbench::kernels {
namespace {

Extent shrunk(Extent size, std::uint32_t factor) {
  return {gpu::divide_up(size.width, factor), gpu::divide_up(size.height, factor)};
}

std::string_view blur_shader(Variant variant) {
  return variant == Variant::tuned ? "blur_tuned" : "blur_plain";
}

// Vulkan does not promise that a filter keeps more digits than the format, so this names where it does.
bool filters_finely(const gpu::DeviceInfo& device, Format format) {
  constexpr std::uint32_t nvidia = 0x10de;
  return device.vendor_id == nvidia ? bytes_per_pixel(format) == 4
                                    : device.software() && format == Format::r11g11b10;
}

gpu::Path blur_path(const gpu::Device& device, Format format, Variant variant) {
  if (variant == Variant::plain) return gpu::Path::general;
  return gpu::path_of(filters_finely(device.info(), format), false) | texel_path(format);
}

}  // namespace

Blur::Blur(gpu::Recorder& setup, Extent size, Format format, Variant variant)
    : size_(size),
      format_(format),
      variant_(variant),
      quarter_(setup, shrunk(size, 4), gpu::to_vulkan(format)),
      sixteenth_(setup, shrunk(size, 16), gpu::to_vulkan(format)) {}

void Blur::compile(gpu::Device& device, Format format, Variant variant) {
  device.pipeline(blur_shader(variant), blur_path(device, format, variant), format);
}

void Blur::record(gpu::Recorder& recorder, gpu::ImageView frame, std::optional<Extent> size) const {
  const Extent drawn = frame_size({frame, frame, size}, variant_, size_);
  const gpu::Pipeline& pipeline = pipeline_for(recorder, blur_shader(variant_), quarter_.view(),
                                               blur_path(recorder.device(), format_, variant_));
  if (variant_ == Variant::tuned) {
    recorder.dispatch(pipeline,
                      {gpu::sampled(frame), gpu::storage(quarter_.view()), gpu::storage(sixteenth_.view())},
                      drawn, gpu::each_pixel(drawn));
    return;
  }
  for (const Frames& level : {Frames{frame, quarter_.view()}, Frames{quarter_.view(), sixteenth_.view()}}) {
    recorder.dispatch(pipeline, {gpu::sampled(level.input), gpu::storage(level.output)},
                      gpu::each_pixel(level.output.size));
  }
}

}  // namespace rainbench::kernels
