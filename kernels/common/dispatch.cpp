#include "kernels/common/dispatch.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "reference/params/names.h"
#include "reference/params/formats.h"

namespace rainbench::kernels {

Extent frame_size(const Frames& frames, Variant variant, std::optional<Extent> capacity) {
  if (frames.in_place() && frames.input.layout != frames.output.layout)
    throw gpu::Error("in place, the input is an output too, and must be in VK_IMAGE_LAYOUT_GENERAL");
  if (!frames.size) {
    const Extent whole = capacity.value_or(frames.input.size);
    if (frames.input.size == whole && frames.output.size == whole) return whole;
    throw gpu::Error(fmt::format("a kernel for {} was given images of {} and {}", to_string(whole),
                                 to_string(frames.input.size), to_string(frames.output.size)));
  }
  const Extent size = *frames.size;
  const auto check_room = [&](Extent room, std::string_view what) {
    if (size.pixels() == 0 || size.width > room.width || size.height > room.height)
      throw gpu::Error(
          fmt::format("a frame of {} does not fit {} {}", to_string(size), what, to_string(room)));
    if (variant == Variant::plain && size != room) {
      throw gpu::Error(fmt::format("only the tuned variant takes a frame of {} with {} {}", to_string(size),
                                   what, to_string(room)));
    }
  };
  check_room(frames.input.size, "an image of");
  check_room(frames.output.size, "an image of");
  if (capacity) check_room(*capacity, "a kernel for");
  return size;
}

const gpu::Pipeline& pipeline_for(gpu::Recorder& recorder, std::string_view shader,
                                  const gpu::ImageView& target, gpu::Path path) {
  const FormatInfo* format = find_format(target.format);
  return recorder.device().pipeline(shader, path, format != nullptr ? format->format : Format::rgba16f);
}

const gpu::Pipeline& pipeline_between(gpu::Recorder& recorder, std::string_view shader, const Frames& frames,
                                      gpu::Path path) {
  if (!frames.in_place()) return pipeline_for(recorder, shader, frames.output, path);
  if (recorder.device().state().interface_of(shader).takes_in_place)
    return pipeline_for(recorder, shader, frames.output, path | gpu::Path::in_place);
  throw gpu::Unsupported(fmt::format(
      "shader {} does not say that it can work in place: declare IN_PLACE of common/common.glsl", shader));
}

gpu::Path texel_path(Format format) {
  return bytes_per_pixel(format) == 4 ? gpu::Path::narrow_texels : gpu::Path::general;
}

void compile_between(gpu::Device& device, std::string_view shader, gpu::Path path, Format format) {
  device.pipeline(shader, path, format);
  if (device.state().interface_of(shader).takes_in_place)
    device.pipeline(shader, path | gpu::Path::in_place, format);
}

void check_two_images(const Frames& frames) {
  if (frames.in_place())
    throw gpu::Error(
        "the splash reads pixels far from their own, so it cannot work in place: give two images");
}

gpu::Buffer buffer_holding(gpu::Recorder& setup, std::span<const std::byte> bytes) {
  gpu::Buffer buffer(setup.device(), bytes.size());
  setup.upload(buffer, bytes);
  return buffer;
}

gpu::Buffer copy_of(gpu::Recorder& setup, const gpu::Buffer& model) {
  gpu::Buffer buffer(setup.device(), model.bytes());
  if (model.bytes() > 0) setup.copy(model, buffer, std::array{VkBufferCopy{0, 0, model.bytes()}});
  return buffer;
}

double fraction(double turns) { return turns - std::floor(turns); }

std::uint32_t fixed_fraction(double turns) {
  return static_cast<std::uint32_t>(std::llround(fraction(turns) * 0x1p32));
}

std::uint16_t half_of_512ths(int n) {
  if (n == 0) return 0;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(n)) / 512);
  return (n < 0 ? 0x8000U : 0U) | ((bits - (112U << 23)) >> 13);
}

}  // namespace rainbench::kernels
