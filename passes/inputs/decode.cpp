#include "passes/inputs/decode.h"

#include <cmath>

namespace rainbench {

Remarks about(const std::filesystem::path& path, const Remarks& remarks) {
  const auto named = [&](const Remarks::Listener& listener) {
    return [=](const std::string& text) { listener(fmt::format("'{}' {}", path.string(), text)); };
  };
  return {named(remarks.note), named(remarks.warn)};
}

Decoded decode_image(std::string_view bytes, const codecs::Request& request, const Remarks& remarks) {
  if (codecs::is_exr(bytes)) return codecs::decode_exr_colour(bytes, request, remarks);
  if (request.layer) throw InputError("it is not an EXR file, and has no layers for --input-layer");
  const Transfer transfer = request.transfer.value_or(codecs::own_transfer(bytes).value_or(Transfer::srgb));
  Image image = codecs::upright(codecs::decode_with_stb(bytes, transfer), bytes);
  if (request.role != codecs::Role::data) codecs::check_declared_colour(bytes, transfer, remarks);
  return {.image = std::move(image), .transfer = transfer};
}

Image decode_finite_image(std::string_view bytes, const codecs::Request& request, const Remarks& remarks) {
  Image image = decode_image(bytes, request, remarks).image;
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

}  // namespace rainbench
