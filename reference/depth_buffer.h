#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/image/image.h"
#include "reference/numerics/bounded.h"
#include "reference/params/effects.h"

namespace rainbench {

enum class DepthFormat { d32, d24, d16 };

struct DepthFormatInfo {
  DepthFormat format;
  std::string_view name;
  int vulkan;                // its VkFormat
  std::uint32_t unorm_bits;  // 0 for a float
  std::uint32_t bytes;       // of a texel, as it is uploaded
};

// In the order of DepthFormat.
inline constexpr std::array depth_format_table{DepthFormatInfo{DepthFormat::d32, "d32", 126, 0, 4},
                                               DepthFormatInfo{DepthFormat::d24, "d24", 129, 24, 4},
                                               DepthFormatInfo{DepthFormat::d16, "d16", 124, 16, 2}};

// A scene's depth as a rasteriser stores it.
struct DepthBuffer {
  DepthFormat format = DepthFormat::d32;
  bool reversed = false;
  double near_metres = 0.1;
  double far_metres = 1000;  // may be infinite

  [[nodiscard]] const DepthFormatInfo& info() const {
    return depth_format_table[static_cast<std::size_t>(format)];
  }
  [[nodiscard]] DepthRange range() const {
    return reversed ? DepthRange{far_metres, near_metres} : DepthRange{near_metres, far_metres};
  }
  // "d24" or "d24-reversed".
  [[nodiscard]] std::string name() const;

  // The bits of the nearest value that it holds. A distance beyond a plane lies on that plane.
  [[nodiscard]] std::uint32_t encode(double metres) const;

  friend bool operator==(const DepthBuffer&, const DepthBuffer&) = default;
};

// Every format in both directions, with the default planes.
std::vector<DepthBuffer> all_depth_buffers();

namespace reference {

// What hides particles. A null plane hides nothing.
struct SceneDepth {
  // The distance that a kernel reads at a pixel.
  [[nodiscard]] Bounded at(std::uint32_t x, std::uint32_t y) const;

  // Whether a rasteriser may drop a particle at `z` there: by its depth test against `buffer`, or else the
  // usual one, or by clipping it at the near plane.
  [[nodiscard]] bool may_reject(std::uint32_t x, std::uint32_t y, Bounded z) const;

  const Plane* metres = nullptr;
  std::optional<DepthBuffer> buffer;  // without it, the kernel gets the metres as they are
};

}  // namespace reference
}  // namespace rainbench
