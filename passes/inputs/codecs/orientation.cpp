#include "passes/inputs/codecs/bytes.h"
#include "passes/inputs/codecs/codecs.h"

namespace rainbench::codecs {
namespace {

// As Exif numbers them: 1 is upright, and 2 is mirrored.
std::size_t orientation_of(std::string_view file) {
  constexpr std::size_t tga_right_to_left = 0x10, orientation_tag = 0x112, entry_bytes = 12;
  if (is_tga(file)) return (number_at(file, 17, 1) & tga_right_to_left) != 0 ? 2 : 1;
  const std::string_view tiff = jpeg_segment(file, {"Exif\0\0", 6});
  const std::endian order = tiff.starts_with("MM") ? std::endian::big : std::endian::little;
  const std::size_t directory = number_at(tiff, 4, 4, order);
  for (std::size_t i = 0; i < number_at(tiff, directory, 2, order); ++i) {
    const std::size_t entry = directory + 2 + i * entry_bytes;
    if (number_at(tiff, entry, 2, order) == orientation_tag) return number_at(tiff, entry + 8, 2, order);
  }
  return 1;
}

}  // namespace

Image upright(Image image, std::string_view file_bytes) {
  const std::size_t orientation = orientation_of(file_bytes);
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
