#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace rainbench {

using Vec2 = std::array<double, 2>;
using Vec3 = std::array<double, 3>;

inline constexpr std::uint32_t max_side = 16384;
inline constexpr std::uint32_t max_particles = 1U << 26;
inline constexpr std::size_t max_pages = 64;
inline constexpr std::size_t max_timeline_entries = 4096;

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  [[nodiscard]] std::size_t pixels() const { return std::size_t{width} * height; }
  friend bool operator==(Extent, Extent) = default;
};

enum class Format { rgba16f, rgba8, r11g11b10, rgb10a2, srgb8 };
enum class Variant { plain, tuned };

constexpr std::size_t bytes_per_pixel(Format format) { return format == Format::rgba16f ? 8 : 4; }

}  // namespace rainbench
