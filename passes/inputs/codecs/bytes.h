#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

// Finds things in a file's headers. What lies past the end is empty or 0, so a damaged block reads as absent.
namespace rainbench::codecs {

inline std::string_view bytes_at(std::string_view bytes, std::size_t offset,
                                 std::size_t length = std::string_view::npos) {
  return bytes.substr(std::min(offset, bytes.size()), length);
}

inline std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t length,
                             std::endian order = std::endian::big) {
  if (offset + length > bytes.size()) return 0;
  std::size_t value = 0;
  for (std::size_t i = 0; i < length; ++i) {
    const std::size_t place = order == std::endian::big ? i : length - 1 - i;
    value = value << 8 | static_cast<std::uint8_t>(bytes[offset + place]);
  }
  return value;
}

inline bool is_png(std::string_view file) { return file.starts_with("\x89PNG"); }
inline bool is_jpeg(std::string_view file) { return file.starts_with("\xff\xd8"); }
inline bool is_radiance(std::string_view file) { return file.starts_with("#?"); }

// A TGA has no signature, but no other format has these in its second and third bytes.
inline bool is_tga(std::string_view file) {
  const std::size_t kind = number_at(file, 2, 1) & ~8U, has_palette = number_at(file, 1, 1);
  return kind == 1 ? has_palette == 1 : has_palette == 0 && (kind == 2 || kind == 3);
}

inline std::string_view png_chunk(std::string_view file, std::string_view type) {
  for (std::size_t at = 8; at < file.size(); at += 12 + number_at(file, at, 4)) {
    if (bytes_at(file, at + 4, 4) == type) return bytes_at(file, at + 8, number_at(file, at, 4));
  }
  return {};
}

// What follows `signature` in the first application segment that starts with it.
inline std::string_view jpeg_segment(std::string_view file, std::string_view signature) {
  constexpr std::size_t start_of_scan = 0xffda;
  for (std::size_t at = 2; is_jpeg(file) && at < file.size() && number_at(file, at, 2) != start_of_scan;
       at += 2 + number_at(file, at + 2, 2)) {
    const std::string_view content = bytes_at(file, at + 4, number_at(file, at + 2, 2) - 2);
    if (content.starts_with(signature)) return content.substr(signature.size());
  }
  return {};
}

// The rest of the header's line that starts with `key`.
inline std::string_view radiance_value(std::string_view file, const std::string& key) {
  const std::size_t at = file.substr(0, file.find("\n\n")).find('\n' + key);
  const std::string_view rest = at == std::string_view::npos ? "" : file.substr(at + 1 + key.size());
  return rest.substr(0, rest.find('\n'));
}

}  // namespace rainbench::codecs
