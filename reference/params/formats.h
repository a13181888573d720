#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/params/types.h"
#include "support/lists.h"

// What each format is. reference/numerics/storage.h derives its encoding, decoding and neighbouring values.
namespace rainbench {

enum class Encoding {
  unorm,
  srgb,
  half,
  unsigned_float,  // a half without its sign and its last digits
  absent,          // reads as 1
};

struct Channel {
  Encoding encoding;
  std::uint32_t bits;

  [[nodiscard]] constexpr bool is_float() const {
    return encoding == Encoding::half || encoding == Encoding::unsigned_float;
  }
  friend bool operator==(Channel, Channel) = default;
};

constexpr Channel unorm_of(std::uint32_t bits) { return {Encoding::unorm, bits}; }
constexpr Channel ufloat_of(std::uint32_t bits) { return {Encoding::unsigned_float, bits}; }
inline constexpr Channel no_channel{Encoding::absent, 0};
inline constexpr Channel half_channel{Encoding::half, 16};
inline constexpr Channel byte_channel = unorm_of(8);
inline constexpr Channel srgb_channel{Encoding::srgb, 8};

struct FormatInfo {
  Format format;
  std::string_view name;
  int vulkan;                       // its VkFormat
  Format stored_as;                 // the format of the view that a shader writes it through
  std::uint32_t spirv;              // that view's Image Format
  std::array<Channel, 4> channels;  // red, green, blue and alpha, from the lowest bits up

  [[nodiscard]] constexpr bool has_only(Channel kind) const {
    return std::ranges::count(channels, kind) == 4;
  }
  // Whether shaders are compiled for it in particular (common/target.glsl).
  [[nodiscard]] constexpr bool specialises_shaders() const {
    return !has_only(half_channel) && !has_only(byte_channel);
  }
};

// In the order of Format.
// clang-format off
inline constexpr std::array<FormatInfo, 5> format_table{{
    {Format::rgba16f,   "rgba16f",   97,  Format::rgba16f,   2,  {half_channel, half_channel, half_channel, half_channel}},
    {Format::rgba8,     "rgba8",     37,  Format::rgba8,     4,  {byte_channel, byte_channel, byte_channel, byte_channel}},
    {Format::r11g11b10, "r11g11b10", 122, Format::r11g11b10, 8,  {ufloat_of(11), ufloat_of(11), ufloat_of(10), no_channel}},
    {Format::rgb10a2,   "rgb10a2",   64,  Format::rgb10a2,   11, {unorm_of(10), unorm_of(10), unorm_of(10), unorm_of(2)}},
    {Format::srgb8,     "srgb8",     43,  Format::rgba8,     4,  {srgb_channel, srgb_channel, srgb_channel, byte_channel}},
}};
// clang-format on

constexpr const FormatInfo& info_of(Format format) { return format_table[static_cast<std::size_t>(format)]; }

// Null for a VkFormat that no frame has.
constexpr const FormatInfo* find_format(int vulkan) {
  const auto row = std::ranges::find(format_table, vulkan, &FormatInfo::vulkan);
  return row == format_table.end() ? nullptr : &*row;
}

static_assert(std::ranges::all_of(format_table, [](const FormatInfo& row) {
  const auto [red, green, blue, alpha] = row.channels;
  return &info_of(row.format) == &row &&
         red.bits + green.bits + blue.bits + alpha.bits == 8 * bytes_per_pixel(row.format);
}));

inline std::vector<Format> all_formats() { return mapped(format_table, &FormatInfo::format); }

}  // namespace rainbench
