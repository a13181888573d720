#include "passes/inputs/shelter.h"

#include <algorithm>
#include <cmath>

#include "passes/inputs/decode.h"
#include "reference/image/builtin.h"
#include "reference/shelter.h"

namespace rainbench {

Plane read_shelter(const std::filesystem::path& path, const std::optional<std::string>& channel,
                   const Remarks& remarks) {
  if (path == street_shelter_name) return street_shelter();
  const Remarks say = about(path, remarks);
  const auto note_channel = [&](std::span<float> /*heights*/, const std::string& name) {
    say.note("gives the shelter's heights from channel " + name);
  };
  return decode_file(path, "a shelter", [&](std::string_view bytes) {
    if (!codecs::is_exr(bytes)) throw InputError("it is not an EXR file, and heights need floats");
    Plane heights = codecs::decode_exr_depth(bytes, channel, note_channel, say, "--shelter-channel");
    for (std::size_t index = 0; index < heights.size().pixels(); ++index) {
      float& height = heights.texels()[index];
      if (std::isnan(height))
        throw InputError(fmt::format("texel ({}, {}) is NaN; use infinity for open sky",
                                     index % heights.width(), index / heights.width()));
      height = std::isinf(height) ? open_sky : std::clamp(height, open_sky, -open_sky);
    }
    return heights;
  });
}

}  // namespace rainbench
