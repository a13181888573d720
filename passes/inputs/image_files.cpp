#include "passes/inputs/image_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/inputs/decode.h"
#include "reference/numerics/storage.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace rainbench {
namespace {

std::uint8_t to_srgb8(float light) {
  return reference::to_unorm8(static_cast<float>(srgb_from_light(light)));
}

std::string lower_extension(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

}  // namespace

Image read_colour(const std::filesystem::path& path, std::optional<Transfer> transfer,
                  const std::optional<std::string>& layer, const Remarks& remarks) {
  return decode_file(path, "a frame", [&](std::string_view bytes) {
    return decode_finite_image(bytes, {codecs::Role::frame, transfer, layer}, about(path, remarks));
  });
}

Decoded read_rendered(const std::filesystem::path& path, std::optional<Transfer> transfer,
                      const Remarks& remarks) {
  return decode_file(path, "an image", [&](std::string_view bytes) {
    return decode_image(bytes, {codecs::Role::output, transfer}, about(path, remarks));
  });
}

void check_image_extension(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".png" || extension == ".exr") return;
  throw InputError(fmt::format("cannot write '{}': an image's name must end in .png or .exr", path.string()));
}

void write_colour(const std::filesystem::path& path, const Image& image, Transfer transfer) {
  check_image_extension(path);
  write_file(path, lower_extension(path) == ".exr" ? codecs::encode_exr(image) : encode_png(image, transfer));
}

void write_depth(const std::filesystem::path& path, const Plane& depth) {
  write_file(path, codecs::encode_exr(depth));
}

void write_page(const std::filesystem::path& path, const NormalPage& page) {
  const std::span codes(reinterpret_cast<const std::uint8_t*>(page.texels().data()),
                        page.texels().size_bytes());
  write_file(path, codecs::encode_png_codes(codes, page.size()));
}

void write_streaks(const std::filesystem::path& path, const StreakTexture& streaks) {
  write_file(path, codecs::encode_png_codes(streaks.texels(), streaks.size()));
}

std::string encode_png(const Image& image, Transfer transfer) {
  const bool opaque = std::ranges::all_of(image.texels(), [](const Rgba& texel) { return texel[3] >= 1; });
  const std::size_t channels = opaque ? 3 : 4;
  const auto encode = transfer == Transfer::srgb ? to_srgb8 : reference::to_unorm8;
  std::vector<std::uint8_t> codes(image.size().pixels() * channels);
  parallel_for(image.height(), [&](std::size_t y) {
    std::uint8_t* code = &codes[y * image.width() * channels];
    for (const Rgba& texel : image.texels().subspan(y * image.width(), image.width())) {
      for (std::size_t c = 0; c < 3; ++c) *code++ = encode(texel[c]);
      if (!opaque) *code++ = reference::to_unorm8(texel[3]);
    }
  });
  return codecs::with_declared_colour(codecs::encode_png_codes(codes, image.size()), transfer);
}

}  // namespace rainbench
