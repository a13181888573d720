#include <fmt/core.h>

#include "passes/inputs/codecs/bytes.h"
#include "passes/inputs/codecs/codecs.h"
#include "reference/params/names.h"
#include "support/error.h"

namespace rainbench::codecs {
namespace {

bool tga_holds(std::string_view file, Extent size) {
  const auto whole_bytes = [&](std::size_t offset) { return (number_at(file, offset, 1) + 7) / 8; };
  const std::size_t palette =
      number_at(file, 1, 1) * number_at(file, 5, 2, std::endian::little) * whole_bytes(7);
  const std::size_t pixel_bytes = whole_bytes(16);
  std::size_t at = 18 + number_at(file, 0, 1) + palette;
  if (number_at(file, 2, 1) < 8) return at + size.pixels() * pixel_bytes <= file.size();
  std::size_t pixels = 0;
  while (at < file.size() && pixels < size.pixels()) {
    const std::size_t packet = number_at(file, at, 1), run = packet % 128 + 1;
    pixels += run;
    at += 1 + (packet < 128 ? run : 1) * pixel_bytes;
  }
  return pixels >= size.pixels();
}

bool radiance_holds(std::string_view file, Extent size) {
  if (file.size() >= 4 * size.pixels()) return true;
  // Each run-length row starts with this.
  const std::string mark{2, 2, static_cast<char>(size.width >> 8), static_cast<char>(size.width)};
  std::size_t rows = 0;
  for (auto at = file.find(mark); at != std::string_view::npos; at = file.find(mark, at + 1)) ++rows;
  return rows >= size.height;
}

}  // namespace

void check_form(std::string_view bytes) {
  if (const std::size_t first = number_at(bytes, 3, 2, std::endian::little);
      is_tga(bytes) && bytes[1] == 1 && first != 0) {
    throw InputError(
        fmt::format("its TGA palette starts at entry {}, not 0; save it without a palette", first));
  }
  if (!is_radiance(bytes)) return;
  if (radiance_value(bytes, "FORMAT=").ends_with("xyze"))
    throw InputError("it is a Radiance file of XYZE colour, not RGBE; save it as RGBE or EXR");
  const std::size_t end = std::min(bytes.find("\n\n"), bytes.size());
  std::string_view axes = bytes_at(bytes, end + 2, 32);
  axes = axes.substr(0, axes.find('\n'));
  if (axes.find_first_of("XY") == 1 && axes.rfind(' ') > 3 &&
      (!axes.starts_with("-Y") || axes.find("-X") != std::string_view::npos)) {
    throw InputError(fmt::format(
        "its Radiance orientation is '{}', and only -Y +X is read; save it from the top left", axes));
  }
}

void check_length(std::string_view bytes, Extent size) {
  // A JPEG spends at least a bit on each block of 8 x 8. stb measures a PNG's data before it fills anything.
  const bool holds = is_tga(bytes)        ? tga_holds(bytes, size)
                     : is_radiance(bytes) ? radiance_holds(bytes, size)
                                          : !is_jpeg(bytes) || size.pixels() / 64 <= bytes.size() * 8;
  if (holds) return;
  throw InputError(fmt::format("the file is cut off, or its header is wrong: it holds less than {} pixels",
                               to_string(size)));
}

}  // namespace rainbench::codecs
