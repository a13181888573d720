#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "kernels/gpu/recorder.h"

namespace rainbench::kernels {

// What an image pass reads and writes: two different images, or for Lens and Particles also one view twice.
struct Frames {
  gpu::ImageView input;
  gpu::ImageView output;
  // The frame, from the images' top left corner. Nothing outside it is read or written. Without it, the frame
  // is the whole of both images.
  std::optional<Extent> size{};

  [[nodiscard]] bool in_place() const { return input.view == output.view; }
};

// Throws gpu::Error unless both images have this size.
void check_size(const Frames& frames, Extent size);

// The frame's size, for a kernel that was made for `capacity`. Throws gpu::Error if the images or the kernel
// do not fit it. Only a tuned kernel takes a frame that is smaller than they are.
Extent frame_size(const Frames& frames, Variant variant, std::optional<Extent> capacity = {});

// The shader, compiled for the format of the image that it is to write.
const gpu::Pipeline& pipeline_for(gpu::Recorder& recorder, std::string_view shader,
                                  const gpu::ImageView& target, gpu::Path path = gpu::Path::general);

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
