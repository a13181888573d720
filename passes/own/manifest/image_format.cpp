#include "passes/own/manifest/image_format.h"

#include <cstring>

#include "reference/numerics/storage.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

constexpr std::array<ImageFormat, 4> narrow_formats{{{"r32f", 100, 3, 4, Format::rgba16f},
                                                     {"rg16f", 83, 7, 4, Format::rgba16f},
                                                     {"r16f", 76, 9, 2, Format::rgba16f},
                                                     {"r8", 9, 15, 1, Format::rgba8}}};

}  // namespace

ImageFormat ImageFormat::of(Format frame) {
  const FormatInfo& info = info_of(frame);
  return {info.name, info.vulkan, info.spirv, bytes_per_pixel(frame), frame};
}

ImageFormat ImageFormat::named(std::string_view name) {
  std::vector<ImageFormat> all(narrow_formats.begin(), narrow_formats.end());
  for (const FormatInfo& frame : format_table) all.push_back(of(frame.format));
  std::vector<std::string> names;
  for (const ImageFormat& format : all) {
    if (names.emplace_back(format.name) == to_lower(trim(name))) return format;
  }
  throw_unknown("format", name, names);
}

std::vector<std::byte> ImageFormat::encode(const Image& image) const {
  const std::span texels = image.texels();
  const bool floats = name == "r32f";
  std::vector<std::byte> whole(texels.size() * bytes_per_pixel(like)), narrow(texels.size() * bytes);
  reference::encode_texels({texels.front().data(), 4 * texels.size()}, like, whole);
  for (std::size_t i = 0; i < texels.size(); ++i) {
    std::memcpy(&narrow[i * bytes],
                floats ? static_cast<const void*>(&texels[i]) : &whole[i * bytes_per_pixel(like)], bytes);
  }
  return narrow;
}

}  // namespace rainbench::own
