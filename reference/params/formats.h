#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "reference/params/types.h"

// What each format is. reference/numerics/storage.h derives its encoding, decoding and neighbouring values.
namespace rainbench {

enum class Encoding { unorm, half };

struct Channel {
  Encoding encoding;
  std::uint32_t bits;

  friend bool operator==(Channel, Channel) = default;
};

inline constexpr Channel half_channel{Encoding::half, 16};
inline constexpr Channel byte_channel{Encoding::unorm, 8};

struct FormatInfo {
  Format format;
  std::string_view name;
  int vulkan;                       // its VkFormat
  std::uint32_t spirv;              // its Image Format
  std::array<Channel, 4> channels;  // red, green, blue and alpha, from the lowest bits up

  [[nodiscard]] constexpr bool has_only(Channel kind) const {
    return std::ranges::count(channels, kind) == 4;
  }
};

// In the order of Format.
inline constexpr std::array format_table{
    FormatInfo{Format::rgba16f, "rgba16f", 97, 2, {half_channel, half_channel, half_channel, half_channel}},
    FormatInfo{Format::rgba8, "rgba8", 37, 4, {byte_channel, byte_channel, byte_channel, byte_channel}},
};

constexpr const FormatInfo& info_of(Format format) { return format_table[static_cast<std::size_t>(format)]; }

static_assert(std::ranges::all_of(format_table, [](const FormatInfo& row) {
  const auto [red, green, blue, alpha] = row.channels;
  return &info_of(row.format) == &row &&
         red.bits + green.bits + blue.bits + alpha.bits == 8 * bytes_per_pixel(row.format);
}));

inline std::vector<Format> all_formats() {
  std::vector<Format> formats(format_table.size());
  std::ranges::transform(format_table, formats.begin(), &FormatInfo::format);
  return formats;
}

}  // namespace rainbench
