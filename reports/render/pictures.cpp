#include "reports/render/pictures.h"

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "support/files.h"

namespace rainbench::reports {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    std::uint32_t bits = 0;
    for (std::size_t j = 0; j < 3; ++j)
      bits = bits << 8 | (j < group.size() ? static_cast<unsigned char>(group[j]) : 0U);
    for (std::size_t j = 0; j < 4; ++j) text += j <= group.size() ? digits[bits >> (18 - 6 * j) & 63] : '=';
  }
  return text;
}

std::string jpeg_of(std::string_view png) {
  constexpr int longest_side = 4096;
  constexpr int channels = 3;
  constexpr int quality = 85;
  const auto* bytes = reinterpret_cast<const stbi_uc*>(png.data());
  const auto length = static_cast<int>(png.size());
  int width = 0;
  int height = 0;
  const bool fits = stbi_info_from_memory(bytes, length, &width, &height, nullptr) != 0 &&
                    std::max(width, height) <= longest_side;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      fits ? stbi_load_from_memory(bytes, length, &width, &height, nullptr, channels) : nullptr,
      stbi_image_free);
  if (!pixels) throw InputError(fmt::format("it is damaged, or over {} pixels a side", longest_side));
  std::string jpeg;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
  };
  stbi_write_jpg_to_func(append, &jpeg, width, height, channels, pixels.get(), quality);
  return jpeg;
}

}  // namespace

std::string read_png(const Picture& picture, std::uint64_t max_bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path folder = fs::canonical(picture.folder, error);
  const fs::path file = error ? fs::path() : fs::canonical(folder / picture.path, error);
  if (error) throw MissingPicture("it is missing");
  if (std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first != folder.end())
    throw InputError("it lies outside the results folder");
  if (!fs::is_regular_file(file, error)) throw InputError("it is not a file");
  if (fs::file_size(file, error) > max_bytes) throw InputError("the report would be too large");
  std::string png = read_file(file, max_bytes);
  if (!png.starts_with("\x89PNG\r\n\x1a\n")) throw InputError("it is not a PNG file");
  return png;
}

std::string data_url(const Picture& picture, Fidelity fidelity, std::uint64_t& bytes_left) {
  const std::string png = read_png(picture, bytes_left);
  const std::string bytes = fidelity == Fidelity::exact ? png : jpeg_of(png);
  bytes_left -= std::min<std::uint64_t>(bytes.size(), bytes_left);
  return fmt::format("data:image/{};base64,{}", fidelity == Fidelity::exact ? "png" : "jpeg", base64(bytes));
}

}  // namespace rainbench::reports
