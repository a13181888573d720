#include <algorithm>

#include "passes/inputs/codecs/codecs.h"

namespace rainbench::codecs {
namespace {

// 0 past the end, so a damaged block reads as no orientation.
std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t length,
                      bool big_endian = true) {
  if (offset + length > bytes.size()) return 0;
  std::size_t value = 0;
  for (std::size_t i = 0; i < length; ++i) {
    value = value << 8 | static_cast<std::uint8_t>(bytes[offset + (big_endian ? i : length - 1 - i)]);
  }
  return value;
}

// The TIFF structure in a JPEG's Exif segment; empty without one.
std::string_view exif_block(std::string_view file) {
  constexpr std::size_t start_of_image = 0xffd8, start_of_scan = 0xffda, app1 = 0xffe1;
  constexpr std::string_view signature("Exif\0\0", 6);
  if (number_at(file, 0, 2) != start_of_image) return {};
  for (std::size_t at = 2; at + 4 <= file.size() && number_at(file, at, 2) != start_of_scan;
       at += 2 + number_at(file, at + 2, 2)) {
    const std::string_view content = file.substr(at + 4);
    if (number_at(file, at, 2) == app1 && content.starts_with(signature))
      return content.substr(signature.size());
  }
  return {};
}

std::size_t exif_orientation(std::string_view tiff) {
  constexpr std::size_t orientation_tag = 0x112, entry_bytes = 12;
  const bool big_endian = tiff.starts_with("MM");
  const std::size_t directory = number_at(tiff, 4, 4, big_endian);
  for (std::size_t i = 0; i < number_at(tiff, directory, 2, big_endian); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number_at(tiff, entry, 2, big_endian) == orientation_tag)
      return number_at(tiff, entry + 8, 2, big_endian);
  }
  return 1;
}

}  // namespace

Image upright(Image image, std::string_view file_bytes) {
  const std::size_t orientation = exif_orientation(exif_block(file_bytes));
  if (orientation < 2 || orientation > 8) return image;
  const bool transpose = orientation >= 5;
  const bool mirror_x = orientation % 4 >= 2;
  const bool mirror_y = orientation % 4 == 0 || orientation % 4 == 3;
  Image turned(transpose ? Extent{image.height(), image.width()} : image.size());
  for (std::uint32_t y = 0; y < turned.height(); ++y) {
    for (std::uint32_t x = 0; x < turned.width(); ++x) {
      turned.at(mirror_x ? turned.width() - 1 - x : x, mirror_y ? turned.height() - 1 - y : y) =
          transpose ? image.at(y, x) : image.at(x, y);
    }
  }
  return turned;
}

}  // namespace rainbench::codecs
