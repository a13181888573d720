#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/image/image.h"
#include "reference/params/formats.h"

// The values that each storage format can hold.
namespace rainbench::reference {

inline constexpr float max_half = 65504;

// Rounds to nearest, ties to even.
std::uint16_t to_half(float value);
float from_half(std::uint16_t bits);

std::uint8_t to_unorm8(float value);
constexpr float from_unorm8(std::uint8_t code) { return static_cast<float>(code) / 255; }

// The least and the most that it holds.
std::pair<float, float> range_of(Channel channel);
// The distance between its values around `value`: its ULP.
double spacing(double value, Channel channel);
// Its nearest values on either side of one within its range.
double stored_at_or_below(double value, Channel channel);
double stored_at_or_above(double value, Channel channel);
// Vulkan lets a device flush denormals to zero wherever it loads or stores them. All these floats have the
// exponent of a half.
inline bool may_be_flushed(double value, Channel channel) {
  return channel.is_float() && std::abs(value) < 0x1p-14;
}
// Clamps to its range, then takes its nearest value.
float quantise(float value, Channel channel);

// Between RGBA values and texels as a device holds them.
void encode_texels(std::span<const float> values, Format format, std::span<std::byte> texels);
void decode_texels(std::span<const std::byte> texels, Format format, std::span<float> values);

// Quantises every value, and returns how many lay outside the range of a channel that the format has.
std::size_t quantise(Image& image, Format format);

}  // namespace rainbench::reference
