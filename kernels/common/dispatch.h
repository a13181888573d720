#pragma once

#include <array>
#include <string_view>

#include "kernels/common/frames.h"
#include "kernels/gpu/device_state.h"

// What the kernels share to check their images, find their pipelines and fill their push constants.
namespace rainbench::kernels {

// The frame's size, for a kernel that was made for `capacity`. Throws gpu::Error if the images or the kernel
// do not fit it. Only a tuned kernel takes a frame that is smaller than they are.
Extent frame_size(const Frames& frames, Variant variant, std::optional<Extent> capacity = {});

// The shader, compiled for the format of the image that it is to write.
const gpu::Pipeline& pipeline_for(gpu::Recorder& recorder, std::string_view shader,
                                  const gpu::ImageView& target, gpu::Path path = gpu::Path::general);

// pipeline_for(), with the shader's IN_PLACE set if the frames are one image. Throws gpu::Unsupported for a
// replacement that does not declare it, since that may read pixels which it has already changed.
const gpu::Pipeline& pipeline_between(gpu::Recorder& recorder, std::string_view shader, const Frames& frames,
                                      gpu::Path path = gpu::Path::general);

// For a shader that includes common/rounding.glsl.
gpu::Path texel_path(Format format);

// Both pipelines that pipeline_between() can give.
void compile_between(gpu::Device& device, std::string_view shader, gpu::Path path, Format format);

// For whatever may draw a splash. It refuses an idle one too, or a game would fail only at its first hit.
void check_two_images(const Frames& frames);

gpu::Buffer buffer_holding(gpu::Recorder& setup, std::span<const std::byte> bytes);
gpu::Buffer copy_of(gpu::Recorder& setup, const gpu::Buffer& model);

// The order in which a tuned kernel walks its tiles. Going against the pass before finds that pass's last
// pixels still in the cache.
enum class Walk : std::uint32_t { forwards, backwards };

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;

constexpr float narrow(double value) { return static_cast<float>(value); }
constexpr Float3 narrow(const Vec3& value) { return {narrow(value[0]), narrow(value[1]), narrow(value[2])}; }

// The part of `turns` past the whole turn below it, from 0 up to 1.
double fraction(double turns);

// The same as a 32-bit fixed-point number, to nearest.
std::uint32_t fixed_fraction(double turns);

// The half float n / 512, which is exact for n within ±2047.
std::uint16_t half_of_512ths(int n);

}  // namespace rainbench::kernels
