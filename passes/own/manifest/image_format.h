#pragma once

#include <string_view>
#include <vector>

#include "reference/image/image.h"
#include "reference/params/types.h"

namespace rainbench::own {

// That of a frame, or one of fewer channels that only a manifest's image may have.
struct ImageFormat {
  static ImageFormat of(Format frame);
  // Throws InputError.
  static ImageFormat named(std::string_view name);

  // As a device holds them.
  [[nodiscard]] std::vector<std::byte> encode(const Image& image) const;

  std::string_view name;
  int vulkan = 0;           // its VkFormat
  std::uint32_t spirv = 0;  // the Image Format that it is stored to as
  std::size_t bytes = 0;
  Format like = Format::rgba16f;  // itself, or a frame's format that has its kind of numbers
};

}  // namespace rainbench::own
