#include <algorithm>
#include <cmath>

#include "passes/inputs/decode.h"
#include "passes/inputs/textures.h"
#include "reference/numerics/storage.h"
#include "reference/params/names.h"

namespace rainbench {
namespace {

constexpr std::size_t max_book_texels = std::size_t{max_side} * max_side;

// Floats hold either 0 to 1, as codes do, or -1 to 1. The second shows by values that the first cannot have:
// well below 0, or leaning further on average than a unit vector can.
bool holds_signed(const Image& image, std::size_t x_channel) {
  double lean = 0;
  for (const Rgba& texel : image.texels()) {
    if (std::min(texel[x_channel], texel[1]) < -0.05F) return true;
    lean += std::hypot(2 * std::min(texel[x_channel], 0.5F) - 1, 2 * std::min(texel[1], 0.5F) - 1);
  }
  return lean > static_cast<double>(image.size().pixels());
}

std::uint8_t rebuilt_z(Rgba8 texel) {
  const float x = static_cast<float>(texel[0]) / 127.5F - 1, y = static_cast<float>(texel[1]) / 127.5F - 1;
  return reference::to_unorm8(0.5F + 0.5F * std::sqrt(std::max(0.0F, 1 - x * x - y * y)));
}

// Refuses a page that cannot be normals where `channels` says that they are.
void check_normals(const NormalPage& page, std::optional<NormalChannels> channels) {
  const auto all = [&](auto holds) { return std::ranges::all_of(page.texels(), holds); };
  if (channels == NormalChannels::ag) {
    if (all([](Rgba8 texel) { return texel[3] == 255; }))
      throw InputError("it has no alpha for --normals-channels ag to take x from");
    return;
  }
  const bool flat = all([&](Rgba8 texel) { return texel == page.at(0, 0); });
  if (!(channels && flat) && all([](Rgba8 texel) { return texel[0] == texel[1] && texel[1] == texel[2]; })) {
    throw InputError(
        "it is grey, like a height map; convert it to normals, where flat is (128, 128, 255), or "
        "give --normals-channels ag if x is in alpha");
  }
  if (channels) return;
  // Block compression leaves an unused channel within a few codes of its fill.
  const auto varies = [&](std::size_t c) {
    return !all([&](Rgba8 texel) { return std::abs(texel[c] - page.at(0, 0)[c]) < 8; });
  };
  if (all([](Rgba8 texel) { return texel[0] < 8; }) || all([](Rgba8 texel) { return texel[0] > 247; }) ||
      (varies(3) && varies(1) && !varies(0))) {
    throw InputError(
        "its red does not hold x, as in DXT5nm; give --normals-channels ag, or rgb to take it as it is");
  }
  if (all([](Rgba8 texel) { return texel[2] <= 128; }) ||
      (all([](Rgba8 texel) { return texel[2] == 255; }) &&
       !all([](Rgba8 texel) { return rebuilt_z(texel) > 252; }))) {
    throw InputError(
        "its blue does not hold z, as in BC5; give --normals-channels rg, or rgb to take it as it is");
  }
}

NormalPage decode_normals(std::string_view bytes, Green green, std::optional<NormalChannels> channels,
                          const Remarks& remarks) {
  const Image image = decode_finite_image(bytes, {}, remarks);
  const std::size_t x_channel = channels == NormalChannels::ag ? 3 : 0;
  const bool is_signed = codecs::is_exr(bytes) && holds_signed(image, x_channel);
  if (is_signed) remarks.note("holds signed normals, from -1 to 1");
  NormalPage page(image.size());
  std::ranges::transform(image.texels(), page.texels().begin(), [&](const Rgba& texel) {
    const auto code = [&](float value) {
      return reference::to_unorm8(is_signed ? 0.5F + 0.5F * value : value);
    };
    return Rgba8{code(texel[0]), code(texel[1]), code(texel[2]), code(texel[3])};
  });
  check_normals(page, channels);
  for (Rgba8& texel : page.texels()) {
    if (green == Green::up) texel[1] = 255 - texel[1];
    if (channels.value_or(NormalChannels::rgb) == NormalChannels::rgb) continue;
    texel = {texel[x_channel], texel[1], 0, 255};
    texel[2] = rebuilt_z(texel);
  }
  return page;
}

void cut_into_pages(const NormalPage& atlas, Extent grid, FlipBook& book) {
  if (atlas.width() % grid.width != 0 || atlas.height() % grid.height != 0) {
    throw InputError(fmt::format("it is {}, which --normals-grid {} does not divide", to_string(atlas.size()),
                                 to_string(grid)));
  }
  const Extent size{atlas.width() / grid.width, atlas.height() / grid.height};
  for (std::uint32_t cell = 0; cell < grid.pixels(); ++cell) {
    NormalPage& page = book.emplace_back(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
      std::copy_n(&atlas.at(cell % grid.width * size.width, cell / grid.width * size.height + y), size.width,
                  &page.at(0, y));
    }
  }
}

}  // namespace

FlipBook read_flip_book(const std::vector<std::filesystem::path>& paths, Green green,
                        const NormalsLayout& layout, const Remarks& remarks) {
  const std::size_t pages = paths.size() * layout.grid.pixels();
  if (pages == 0 || pages > max_pages)
    throw InputError(fmt::format("a flip book has 1 to {} pages, not {}", max_pages, pages));
  FlipBook book;
  for (const std::filesystem::path& path : paths) {
    decode_file(path, "a normal map", [&](std::string_view bytes) {
      cut_into_pages(decode_normals(bytes, green, layout.channels, about(path, remarks)), layout.grid, book);
      const Extent size = book.back().size();
      if (size != book.front().size()) {
        throw InputError(
            fmt::format("it is {}, but the first page, '{}', is {}; all pages must have one size",
                        to_string(size), paths.front().string(), to_string(book.front().size())));
      }
      if (size.pixels() * pages > max_book_texels) {
        throw InputError(fmt::format("{} pages of {} are over the limit of {} texels in all", pages,
                                     to_string(size), max_book_texels));
      }
    });
  }
  return book;
}

}  // namespace rainbench
