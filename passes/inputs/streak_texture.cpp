#include <algorithm>

#include "passes/inputs/decode.h"
#include "passes/inputs/textures.h"
#include "reference/numerics/storage.h"

namespace rainbench {
namespace {

StreakTexture codes_of(const Image& image, std::size_t channel) {
  StreakTexture codes(image.size());
  std::ranges::transform(image.texels(), codes.texels().begin(),
                         [&](const Rgba& texel) { return reference::to_unorm8(texel[channel]); });
  return codes;
}

std::size_t streak_channel(const Image& image, const Remarks& remarks) {
  const StreakTexture first = codes_of(image, 0);
  std::vector<std::size_t> varying;
  bool others_differ = false;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const StreakTexture codes = codes_of(image, channel);
    if (std::ranges::adjacent_find(codes.texels(), std::not_equal_to{}) == codes.texels().end()) continue;
    varying.push_back(channel);
    others_differ = others_differ || codes != first;
  }
  const std::size_t chosen = varying.size() == 1 ? varying.front() : 0;
  if (others_differ) {
    remarks.note(fmt::format("gives streaks from channel {}, {}; --texture-channel picks another",
                             "rgba"[chosen],
                             varying.size() == 1 ? "the only one that varies" : "though others vary"));
  }
  return chosen;
}

}  // namespace

StreakTexture read_streaks(const std::filesystem::path& path, std::optional<TextureChannel> channel,
                           const Remarks& remarks) {
  return decode_file(path, "a streak texture", [&](std::string_view bytes) {
    const Remarks say = about(path, remarks);
    const Image image = decode_finite_image(bytes, {}, say);
    return codes_of(image, channel ? static_cast<std::size_t>(*channel) : streak_channel(image, say));
  });
}

}  // namespace rainbench
