#include "passes/inputs/image_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/inputs/codecs/codecs.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace rainbench {
namespace {

constexpr std::uint64_t max_image_file_bytes = std::uint64_t{1} << 30;
constexpr std::size_t max_book_texels = std::size_t{max_side} * max_side;

// Gives the file's bytes to `decode`, and puts the file's name and role before whatever goes wrong.
template <class Decode>
auto decode_file(const std::filesystem::path& path, std::string_view role, Decode decode) {
  const std::string bytes = read_file(path, max_image_file_bytes);
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot use '{}' as {}: {}", path.string(), role, cause));
  };
  if (bytes.empty()) throw refusal("the file is empty");
  try {
    return decode(bytes);
  } catch (const std::bad_alloc&) {
    throw refusal("there is not enough memory to decode it");
  } catch (const std::exception& error) {
    throw refusal(error.what());
  }
}

Image decode_image(std::string_view bytes, Transfer transfer) {
  if (codecs::is_exr(bytes)) return codecs::decode_exr_colour(bytes);
  return codecs::upright(codecs::decode_with_stb(bytes, transfer), bytes);
}

Image decode_finite_image(std::string_view bytes, Transfer transfer) {
  Image image = decode_image(bytes, transfer);
  for (std::uint32_t y = 0; y < image.height(); ++y) {
    for (std::uint32_t x = 0; x < image.width(); ++x) {
      for (std::size_t channel = 0; channel < 4; ++channel) {
        const float value = image.at(x, y)[channel];
        if (std::isfinite(value)) continue;
        throw InputError(fmt::format("pixel ({}, {}) is {} in channel {}", x, y,
                                     std::isnan(value) ? "NaN" : "infinite", "RGBA"[channel]));
      }
    }
  }
  return image;
}

NormalPage decode_page(std::string_view bytes, Green green) {
  const Image image = decode_finite_image(bytes, Transfer::linear);
  NormalPage page(image.size());
  std::ranges::transform(image.texels(), page.texels().begin(), [](const Rgba& texel) {
    using reference::to_unorm8;
    return Rgba8{to_unorm8(texel[0]), to_unorm8(texel[1]), to_unorm8(texel[2]), to_unorm8(texel[3])};
  });
  if (std::ranges::all_of(page.texels(),
                          [](Rgba8 texel) { return texel[0] == texel[1] && texel[1] == texel[2]; })) {
    throw InputError("it is grey, like a height map; convert it to normals, where flat is (128, 128, 255)");
  }
  if (green == Green::up) {
    for (Rgba8& texel : page.texels()) texel[1] = 255 - texel[1];
  }
  return page;
}

std::uint8_t to_srgb8(float light) {
  return reference::to_unorm8(static_cast<float>(srgb_from_light(light)));
}

std::string lower_extension(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

}  // namespace

Image read_colour(const std::filesystem::path& path, Transfer transfer) {
  return decode_file(path, "a frame",
                     [&](std::string_view bytes) { return decode_finite_image(bytes, transfer); });
}

Image read_rendered(const std::filesystem::path& path, Transfer transfer) {
  return decode_file(path, "an image", [&](std::string_view bytes) { return decode_image(bytes, transfer); });
}

double light_from_srgb(double code) {
  return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
}

double srgb_from_light(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

Plane read_depth(const std::filesystem::path& path) {
  return decode_file(path, "depth", [](std::string_view bytes) {
    if (!codecs::is_exr(bytes)) throw InputError("it is not an EXR file, and depth is metres as floats");
    Plane depth = codecs::decode_exr_depth(bytes);
    const std::span<const float> values = depth.texels();
    const auto index = static_cast<std::size_t>(
        std::ranges::find_if(values, [](float z) { return std::isnan(z); }) - values.begin());
    if (index < values.size()) {
      throw InputError(fmt::format("pixel ({}, {}) is NaN; use infinity where nothing is hit",
                                   index % depth.width(), index / depth.width()));
    }
    return depth;
  });
}

FlipBook read_flip_book(const std::vector<std::filesystem::path>& paths, Green green) {
  if (paths.empty() || paths.size() > max_pages) {
    throw InputError(fmt::format("a flip book has 1 to {} pages, not {}", max_pages, paths.size()));
  }
  FlipBook book;
  for (const std::filesystem::path& path : paths) {
    book.push_back(decode_file(path, "a normal map", [&](std::string_view bytes) {
      NormalPage page = decode_page(bytes, green);
      if (!book.empty() && page.size() != book.front().size()) {
        throw InputError(
            fmt::format("it is {}, but the first page, '{}', is {}; all pages must have one size",
                        to_string(page.size()), paths.front().string(), to_string(book.front().size())));
      }
      if (page.size().pixels() * paths.size() > max_book_texels) {
        throw InputError(fmt::format("{} pages of {} are over the limit of {} texels in all", paths.size(),
                                     to_string(page.size()), max_book_texels));
      }
      return page;
    }));
  }
  return book;
}

StreakTexture read_streaks(const std::filesystem::path& path) {
  return decode_file(path, "a streak texture", [](std::string_view bytes) {
    const Image image = decode_finite_image(bytes, Transfer::linear);
    StreakTexture streaks(image.size());
    std::ranges::transform(image.texels(), streaks.texels().begin(),
                           [](const Rgba& texel) { return reference::to_unorm8(texel[0]); });
    return streaks;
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
  return codecs::encode_png_codes(codes, image.size());
}

}  // namespace rainbench
