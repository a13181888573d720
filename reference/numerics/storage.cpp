#include "reference/numerics/storage.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/parallel.h"

namespace rainbench::reference {
namespace {

constexpr float least_normal_half = 0x1p-14F;

std::uint32_t largest_code(Channel channel) { return (1U << channel.bits) - 1; }

std::uint32_t encode(float value, Channel channel) {
  if (channel.encoding == Encoding::half) return to_half(value);
  const double scaled = value > 0 ? double{std::min(value, 1.0F)} * largest_code(channel) : 0;
  return static_cast<std::uint32_t>(std::floor(scaled + 0.5));
}

float decode(std::uint32_t code, Channel channel) {
  return channel.encoding == Encoding::half
             ? from_half(code)
             : static_cast<float>(code) / static_cast<float>(largest_code(channel));
}

void for_each_texel(std::size_t count, const auto& convert) {
  constexpr std::size_t block = 1 << 16;
  parallel_for((count + block - 1) / block, [&](std::size_t index) {
    for (std::size_t texel = index * block; texel < std::min(count, (index + 1) * block); ++texel)
      convert(texel);
  });
}

}  // namespace

std::uint16_t to_half(float value) {
  const std::uint32_t sign = (std::bit_cast<std::uint32_t>(value) >> 16) & 0x8000U;
  const float size = std::abs(value);
  if (std::isnan(value)) return 0x7e00;
  if (size >= 65520) return sign | 0x7c00U;
  // Adding a half leaves the subnormal's digits, rounded, at the bottom of the float.
  if (size < least_normal_half) return sign | (std::bit_cast<std::uint32_t>(size + 0.5F) & 0x7ffU);
  const std::uint32_t rebiased = std::bit_cast<std::uint32_t>(size) - (112U << 23);
  return sign | ((rebiased + 0xfffU + ((rebiased >> 13) & 1U)) >> 13);
}

float from_half(std::uint16_t bits) {
  const std::uint32_t digits = bits & 0x7fffU;
  const float size = digits < 0x400U    ? static_cast<float>(digits) * 0x1p-24F
                     : digits < 0x7c00U ? std::bit_cast<float>((digits << 13) + (112U << 23))
                                        : std::bit_cast<float>((digits << 13) | 0x7f800000U);
  return (bits & 0x8000U) != 0 ? -size : size;
}

std::uint8_t to_unorm8(float value) { return encode(value, byte_channel); }

std::pair<float, float> range_of(Channel channel) {
  return channel.encoding == Encoding::half ? std::pair(-max_half, max_half) : std::pair(0.0F, 1.0F);
}

double spacing(double value, Channel channel) {
  if (channel.encoding == Encoding::unorm) return 1.0 / largest_code(channel);
  const double size = std::max<double>(std::abs(value), least_normal_half);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & (0x7ffULL << 52)) * 0x1p-10;
}

double stored_at_or_below(double value, Channel channel) {
  if (channel.encoding == Encoding::unorm)
    return static_cast<float>(std::floor(value * largest_code(channel)) / largest_code(channel));
  const double step = spacing(value, channel);
  return std::floor(value / step) * step;
}

float quantise(float value, Channel channel) {
  const auto [least, most] = range_of(channel);
  return decode(encode(std::clamp(value, least, most), channel), channel);
}

static_assert(std::endian::native == std::endian::little);

void encode_texels(std::span<const float> values, Format format, std::span<std::byte> texels) {
  const std::size_t bytes = bytes_per_pixel(format);
  for_each_texel(values.size() / 4, [&](std::size_t texel) {
    std::uint64_t word = 0;
    for (std::size_t c = 4; c-- > 0;) {
      const Channel channel = info_of(format).channels[c];
      word = word << channel.bits | encode(values[4 * texel + c], channel);
    }
    std::memcpy(&texels[texel * bytes], &word, bytes);
  });
}

void decode_texels(std::span<const std::byte> texels, Format format, std::span<float> values) {
  const std::size_t bytes = bytes_per_pixel(format);
  for_each_texel(values.size() / 4, [&](std::size_t texel) {
    std::uint64_t word = 0;
    std::memcpy(&word, &texels[texel * bytes], bytes);
    for (std::size_t c = 0; c < 4; ++c) {
      const Channel channel = info_of(format).channels[c];
      values[4 * texel + c] = decode(word & largest_code(channel), channel);
      word >>= channel.bits;
    }
  });
}

std::size_t quantise(Image& image, Format format) {
  std::atomic<std::size_t> clamped = 0;
  parallel_for(image.height(), [&](std::size_t y) {
    std::size_t in_row = 0;
    for (Rgba& texel : image.texels().subspan(y * image.width(), image.width())) {
      for (std::size_t c = 0; c < 4; ++c) {
        const Channel channel = info_of(format).channels[c];
        const auto [least, most] = range_of(channel);
        in_row += std::clamp(texel[c], least, most) != texel[c] ? 1 : 0;
        texel[c] = quantise(texel[c], channel);
      }
    }
    clamped += in_row;
  });
  return clamped;
}

}  // namespace rainbench::reference
