#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/image/image.h"
#include "reference/params/formats.h"

// The values that each storage format can hold.
namespace rainbench::reference {

inline constexpr float max_half = 65504;
inline constexpr float least_normal_half = 0x1p-14F;

// A loop that is unrolled, so that each channel's numbers can stay in registers.
template <std::size_t Channels>
void for_each_channel(const auto& work) {
  [&]<std::size_t... C>(std::index_sequence<C...>) { (work(C), ...); }(std::make_index_sequence<Channels>());
}

// Rounds to nearest, ties to even.
std::uint16_t to_half(float value);
float from_half(std::uint16_t bits);

std::uint8_t to_unorm8(float value);
constexpr float from_unorm8(std::uint8_t code) { return static_cast<float>(code) / 255; }

// The bits of a float's fraction. Five more are its exponent.
constexpr std::uint32_t digits_of(Channel channel) {
  return channel.bits - (channel.encoding == Encoding::half ? 6 : 5);
}

// The least and the most that it holds.
constexpr std::pair<float, float> range_of(Channel channel) {
  if (channel.encoding == Encoding::half) return {-max_half, max_half};
  if (channel.encoding == Encoding::unsigned_float)
    return {0, static_cast<float>(65536 - (32768U >> digits_of(channel)))};
  return {channel.encoding == Encoding::absent ? 1 : 0, 1};
}

// The three below, for a channel that holds codes.
double code_spacing(double value, Channel channel);
double code_at_or_below(double value, Channel channel);
double code_at_or_above(double value, Channel channel);

// The distance between its values around `value`: its ULP.
inline double spacing(double value, Channel channel) {
  if (!channel.is_float()) return code_spacing(value, channel);
  const auto size = std::bit_cast<std::uint64_t>(std::max<double>(std::abs(value), least_normal_half));
  return std::bit_cast<double>(size & (0x7ffULL << 52)) *
         std::bit_cast<double>(std::uint64_t{1023 - digits_of(channel)} << 52);
}

// Its nearest values on either side of one within its range.
inline double stored_at_or_below(double value, Channel channel) {
  if (!channel.is_float()) return code_at_or_below(value, channel);
  const double step = spacing(value, channel);
  return std::floor(value / step) * step;
}
inline double stored_at_or_above(double value, Channel channel) {
  return channel.is_float() ? -stored_at_or_below(-value, channel) : code_at_or_above(value, channel);
}

// Vulkan lets a device flush denormals to zero wherever it loads or stores them. All these floats have the
// exponent of a half.
inline bool may_be_flushed(double value, Channel channel) {
  return channel.is_float() && std::abs(value) < least_normal_half;
}
// Clamps to its range, then takes its nearest value.
float quantise(float value, Channel channel);

// Between RGBA values and texels as a device holds them.
void encode_texels(std::span<const float> values, Format format, std::span<std::byte> texels);
void decode_texels(std::span<const std::byte> texels, Format format, std::span<float> values);

// Quantises every value, and returns how many lay outside the range of a channel that the format has.
std::size_t quantise(Image& image, Format format);
// Quantises RGBA values, except infinities and NaN.
void quantise_finite(std::span<float> values, Format format);

}  // namespace rainbench::reference
