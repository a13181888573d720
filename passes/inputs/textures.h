#pragma once

#include "passes/inputs/image_files.h"

// Textures are data, and are never decoded from sRGB. Both readers throw InputError.
namespace rainbench {

enum class Green { down, up };              // where a normal map's green points
enum class NormalChannels { rgb, rg, ag };  // where x and y are; with two channels, z is rebuilt
enum class TextureChannel { r, g, b, a };

struct NormalsLayout {
  std::optional<NormalChannels> channels;  // without it, rgb, if the values look like that
  Extent grid{1, 1};                       // the pages in each file, row by row
};

FlipBook read_flip_book(const std::vector<std::filesystem::path>& paths, Green green,
                        const NormalsLayout& layout = {}, const Remarks& remarks = {});

// Without `channel`, the one that varies, else the first.
StreakTexture read_streaks(const std::filesystem::path& path, std::optional<TextureChannel> channel = {},
                           const Remarks& remarks = {});

}  // namespace rainbench
