#include "reference/numerics/storage.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>

#include "reference/numerics/srgb.h"
#include "support/parallel.h"

namespace rainbench::reference {
namespace {

constexpr float least_normal_half = 0x1p-14F;

std::uint32_t largest_code(Channel channel) { return (1U << channel.bits) - 1; }

// The bits of a float's fraction. Five more are its exponent.
std::uint32_t digits_of(Channel channel) {
  return channel.bits - (channel.encoding == Encoding::half ? 6 : 5);
}

// Of a value that is not negative. Rounds to nearest, ties to even.
std::uint32_t small_float(float size, std::uint32_t digits) {
  const std::uint32_t infinity = 31U << digits;
  if (std::isnan(size)) return infinity | 1U << (digits - 1);
  if (size < least_normal_half) {
    // This sum leaves the denormal's digits, rounded, at the bottom of the float.
    const float shifted = size + 512 / static_cast<float>(1U << digits);
    return std::bit_cast<std::uint32_t>(shifted) & ((2U << digits) - 1);
  }
  const std::uint32_t dropped = 23 - digits;
  const std::uint32_t rebiased = std::bit_cast<std::uint32_t>(size) - (112U << 23);
  return std::min((rebiased + (1U << (dropped - 1)) - 1 + ((rebiased >> dropped) & 1U)) >> dropped, infinity);
}

// Tables, since a power for each value of a large frame takes seconds.
struct SrgbCodes {
  std::array<float, 256> light{};
  std::array<double, 255> halfway{};  // to the next code, on the curve

  SrgbCodes() {
    for (std::size_t code = 0; code < light.size(); ++code) {
      const auto at = static_cast<double>(code);
      light[code] = static_cast<float>(light_from_srgb(at / 255));
      if (code < halfway.size()) halfway[code] = light_from_srgb((at + 0.5) / 255);
    }
  }

  [[nodiscard]] std::uint32_t nearest(float value) const {
    return value > 0 ? std::ranges::upper_bound(halfway, value) - halfway.begin() : 0;
  }
  [[nodiscard]] std::size_t at_or_below(double value) const {
    return std::upper_bound(light.begin() + 1, light.end(), value) - light.begin() - 1;
  }
};

const SrgbCodes& srgb_codes() {
  static const SrgbCodes codes;
  return codes;
}

std::uint32_t encode(float value, Channel channel) {
  switch (channel.encoding) {
    case Encoding::half:
      return to_half(value);
    case Encoding::unsigned_float:
      return value <= 0 ? 0 : small_float(value, digits_of(channel));
    case Encoding::srgb:
      return srgb_codes().nearest(value);
    case Encoding::unorm:
    case Encoding::absent:
      break;
  }
  const double scaled = value > 0 ? double{std::min(value, 1.0F)} * largest_code(channel) : 0;
  return static_cast<std::uint32_t>(std::floor(scaled + 0.5));
}

float decode(std::uint32_t code, Channel channel) {
  switch (channel.encoding) {
    case Encoding::half:
    case Encoding::unsigned_float:
      return from_half(code << (10 - digits_of(channel)));
    case Encoding::srgb:
      return srgb_codes().light[code];
    case Encoding::absent:
      return 1;
    case Encoding::unorm:
      break;
  }
  return static_cast<float>(code) / static_cast<float>(largest_code(channel));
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
  return (std::isnan(value) ? 0 : sign) | small_float(std::abs(value), digits_of(half_channel));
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
  if (channel.encoding == Encoding::half) return {-max_half, max_half};
  if (channel.encoding == Encoding::unsigned_float)
    return {0, decode((31U << digits_of(channel)) - 1, channel)};
  return {channel.encoding == Encoding::absent ? 1 : 0, 1};
}

double spacing(double value, Channel channel) {
  if (channel.is_float()) {
    const double size = std::max<double>(std::abs(value), least_normal_half);
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & (0x7ffULL << 52)) /
           (1U << digits_of(channel));
  }
  if (channel.encoding != Encoding::srgb) return 1.0 / std::max(largest_code(channel), 1U);
  const SrgbCodes& codes = srgb_codes();
  const std::size_t below = std::min<std::size_t>(codes.at_or_below(value), 254);
  return double{codes.light[below + 1]} - codes.light[below];
}

double stored_at_or_below(double value, Channel channel) {
  if (channel.encoding == Encoding::srgb) return srgb_codes().light[srgb_codes().at_or_below(value)];
  if (channel.encoding == Encoding::unorm)
    return static_cast<float>(std::floor(value * largest_code(channel)) / largest_code(channel));
  const double step = spacing(value, channel);
  return std::floor(value / step) * step;
}

double stored_at_or_above(double value, Channel channel) {
  if (channel.encoding != Encoding::srgb) return -stored_at_or_below(-value, channel);
  const std::array<float, 256>& light = srgb_codes().light;
  return *std::lower_bound(light.begin(), light.end() - 1, value);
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
        in_row += channel != no_channel && std::clamp(texel[c], least, most) != texel[c] ? 1 : 0;
        texel[c] = quantise(texel[c], channel);
      }
    }
    clamped += in_row;
  });
  return clamped;
}

}  // namespace rainbench::reference
