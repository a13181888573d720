#include "reference/numerics/storage.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>

#include "reference/numerics/srgb.h"
#include "support/parallel.h"

namespace rainbench::reference {
namespace {

std::uint32_t largest_code(Channel channel) { return (1U << channel.bits) - 1; }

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

// Calls `convert` for each texel, with a format that is known when compiling, which is several times as fast.
template <Format Known>
[[gnu::flatten]] void for_texels(std::size_t first, std::size_t end, auto convert) {
  static constexpr FormatInfo info = info_of(Known);
  for (std::size_t texel = first; texel < end; ++texel) convert(texel, info);
}

template <std::size_t Row = 0>
void for_each_texel(std::size_t count, Format format, const auto& convert) {
  if constexpr (Row + 1 < format_table.size()) {
    if (format != format_table[Row].format) return for_each_texel<Row + 1>(count, format, convert);
  }
  constexpr std::size_t block = 1 << 16;
  parallel_for((count + block - 1) / block, [&](std::size_t index) {
    for_texels<format_table[Row].format>(index * block, std::min(count, (index + 1) * block), convert);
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

double code_spacing(double value, Channel channel) {
  if (channel.encoding != Encoding::srgb) return 1.0 / std::max(largest_code(channel), 1U);
  const SrgbCodes& codes = srgb_codes();
  const std::size_t below = std::min<std::size_t>(codes.at_or_below(value), 254);
  return double{codes.light[below + 1]} - codes.light[below];
}

double code_at_or_below(double value, Channel channel) {
  if (channel.encoding == Encoding::srgb) return srgb_codes().light[srgb_codes().at_or_below(value)];
  if (channel.encoding == Encoding::absent) return std::floor(value);
  return static_cast<float>(std::floor(value * largest_code(channel)) / largest_code(channel));
}

double code_at_or_above(double value, Channel channel) {
  if (channel.encoding != Encoding::srgb) return -code_at_or_below(-value, channel);
  const std::array<float, 256>& light = srgb_codes().light;
  return *std::lower_bound(light.begin(), light.end() - 1, value);
}

float quantise(float value, Channel channel) {
  const auto [least, most] = range_of(channel);
  return decode(encode(std::clamp(value, least, most), channel), channel);
}

static_assert(std::endian::native == std::endian::little);

void encode_texels(std::span<const float> values, Format format, std::span<std::byte> texels) {
  for_each_texel(values.size() / 4, format, [=](std::size_t texel, const FormatInfo& info) {
    const std::size_t bytes = bytes_per_pixel(info.format);
    std::uint64_t word = 0;
    for_each_channel<4>([&](std::size_t c) {
      const Channel channel = info.channels[3 - c];
      word = word << channel.bits | encode(values[4 * texel + 3 - c], channel);
    });
    std::memcpy(&texels[texel * bytes], &word, bytes);
  });
}

void decode_texels(std::span<const std::byte> texels, Format format, std::span<float> values) {
  for_each_texel(values.size() / 4, format, [=](std::size_t texel, const FormatInfo& info) {
    const std::size_t bytes = bytes_per_pixel(info.format);
    std::uint64_t word = 0;
    std::memcpy(&word, &texels[texel * bytes], bytes);
    for_each_channel<4>([&](std::size_t c) {
      values[4 * texel + c] = decode(word & largest_code(info.channels[c]), info.channels[c]);
      word >>= info.channels[c].bits;
    });
  });
}

std::size_t quantise(Image& image, Format format) {
  const std::span texels = image.texels();
  // Counted by rows, so that the threads share no counter.
  std::vector<std::atomic<std::uint32_t>> clamped(image.height());
  for_each_texel(texels.size(), format, [&, texels](std::size_t texel, const FormatInfo& info) {
    std::uint32_t outside = 0;
    for_each_channel<4>([&](std::size_t c) {
      float& value = texels[texel][c];
      const auto [least, most] = range_of(info.channels[c]);
      outside += info.channels[c] != no_channel && std::clamp(value, least, most) != value ? 1 : 0;
      value = quantise(value, info.channels[c]);
    });
    if (outside > 0) clamped[texel / image.width()] += outside;
  });
  return std::accumulate(clamped.begin(), clamped.end(), std::size_t{0});
}

void quantise_finite(std::span<float> values, Format format) {
  for_each_texel(values.size() / 4, format, [=](std::size_t texel, const FormatInfo& info) {
    for_each_channel<4>([&](std::size_t c) {
      float& value = values[4 * texel + c];
      if (std::isfinite(value)) value = quantise(value, info.channels[c]);
    });
  });
}

}  // namespace rainbench::reference
