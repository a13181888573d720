#include "passes/inputs/depth.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "passes/inputs/decode.h"
#include "reference/numerics/storage.h"
#include "reference/params/effects.h"

namespace rainbench {
namespace {

// Renderers write infinity or some huge number where nothing is hit.
bool is_sky(double value) { return value >= 1e9; }

double metres_from(double value, DepthEncoding encoding, DepthPlanes planes) {
  if (is_projected(encoding) && is_sky(value)) return INFINITY;
  switch (encoding) {
    case DepthEncoding::centimetres:
      return value / 100;
    case DepthEncoding::inverse:
      return value == 0 ? INFINITY : 1 / value;
    // A depth buffer is linear in 1 / metres between the planes.
    case DepthEncoding::hardware:
      return 1 / ((1 - value) / planes.near_metres + value / planes.far_metres);
    case DepthEncoding::reversed_z:
      return 1 / (value / planes.near_metres + (1 - value) / planes.far_metres);
    default:
      return value;
  }
}

// Each of these would hide all the rain.
void check_stored_depth(std::span<const float> values, const std::string& channel,
                        const DepthLayout& layout) {
  const auto [least, most] = std::ranges::minmax(values);
  const std::string range = fmt::format("channel {} holds {:.4g} to {:.4g}", channel, least, most);
  std::vector<float> hits(values.begin(), values.end());
  std::erase_if(hits, is_sky);
  if (layout.planes && (least < 0 || std::ranges::any_of(hits, [](float z) { return z > 1; })))
    throw InputError(range + ", but this --depth-encoding holds 0 to 1");
  if (layout.from_kit) return;
  if (std::ranges::count_if(values, [](float z) { return z < 0; }) >
      std::ranges::count_if(values, [](float z) { return z > 0 && std::isfinite(z); })) {
    throw InputError(range + ", mostly negative, like view-space z; negate it, since depth is a distance");
  }
  const auto close = std::ranges::count_if(hits, [](float z) { return z > 0 && z <= 1; });
  if (!layout.encoding && (most <= 1 || close > std::ranges::count_if(hits, [](float z) { return z > 1; }))) {
    throw InputError(
        range +
        ", mostly 1 or less, which does not look like metres; give --depth-encoding hardware, reversed-z, "
        "inverse or, if it is so, metres");
  }
}

// A way to store 0 to 1 that a capture may have gone through.
struct Storage {
  const char* name;
  std::uint32_t last_code;
  std::function<double(std::uint32_t)> value_of;
};

std::vector<Storage> narrow_storages() {
  const auto whole = [](const char* name, std::uint32_t last) {
    return Storage{name, last, [last](std::uint32_t code) { return 1.0 * code / last; }};
  };
  return {whole("8 bits", 255),
          {"8 bits of sRGB", 255, [](std::uint32_t code) { return light_from_srgb(code / 255.0); }},
          whole("10 bits", 1023),
          {"half floats", reference::to_half(1),
           [](std::uint32_t code) { return reference::from_half(static_cast<std::uint16_t>(code)); }},
          whole("16 bits", 65535)};
}

// The codes of the values, as floats or half floats hold them. None unless every value has one.
std::vector<std::uint32_t> codes_in(const Storage& storage, const std::set<float>& values) {
  std::vector<std::uint32_t> codes;
  std::uint32_t code = 0;
  for (const float value : values) {
    const auto gap = [&](std::uint32_t of) { return std::abs(storage.value_of(of) - value); };
    while (code < storage.last_code && gap(code + 1) < gap(code)) ++code;
    const float as_half = reference::quantise(static_cast<float>(storage.value_of(code)), half_channel);
    if (gap(code) > 2e-7 * value && as_half != value) return {};
    codes.push_back(code);
  }
  return codes;
}

// A depth buffer spends its values near the camera, so few bits leave none for the distances of the rain.
// The values themselves show what they went through. The planes' own, 0 and 1, show nothing.
void check_fineness(std::span<const float> stored, DepthEncoding encoding, DepthPlanes planes) {
  constexpr std::size_t most_codes = 65536;
  std::set<float> values;
  for (std::size_t i = 0; i < stored.size() && values.size() <= most_codes; ++i) {
    if (!is_sky(stored[i]) && (i == 0 || stored[i] != stored[i - 1])) values.insert(stored[i]);
  }
  if (values.size() > most_codes ||
      std::ranges::all_of(values, [](float value) { return value == 0 || value == 1; }))
    return;
  for (const Storage& storage : narrow_storages()) {
    const auto metres = [&](std::uint32_t code) {
      return metres_from(storage.value_of(code), encoding, planes);
    };
    for (const std::uint32_t code : codes_in(storage, values)) {
      for (const std::uint32_t beside : {std::max(code, 1U) - 1, std::min(code + 1, storage.last_code)}) {
        const auto [nearer, farther] = std::minmax({metres(code), metres(beside)});
        if (nearer >= ParticleParams{}.sight || farther - nearer <= std::max(1.0, nearer / 4)) continue;
        throw InputError(fmt::format(
            "it is too coarse to hide rain: its values went through {}, which hold no distance between "
            "{:.3g} and {:.4g} m with these planes; save it as 32-bit floats, or in metres",
            storage.name, nearer, farther));
      }
    }
  }
}

}  // namespace

Plane read_depth(const std::filesystem::path& path, const DepthLayout& layout, const Remarks& remarks) {
  const DepthEncoding encoding = layout.encoding.value_or(DepthEncoding::metres);
  if (is_projected(encoding) != layout.planes.has_value())
    throw InputError(
        "--depth-encoding hardware and reversed-z need --depth-planes NEAR,FAR, and no other takes it");
  const Remarks say = about(path, remarks);
  const auto to_metres = [&](std::span<float> values, const std::string& channel) {
    // NaN has no range. It is refused below, where its place in the whole image is known.
    if (std::ranges::any_of(values, [](float z) { return std::isnan(z); })) return;
    check_stored_depth(values, channel, layout);
    if (layout.planes) check_fineness(values, encoding, *layout.planes);
    for (float& z : values)
      z = static_cast<float>(metres_from(z, encoding, layout.planes.value_or(DepthPlanes{})));
    const auto [least, most] = std::ranges::minmax(values);
    say.note(fmt::format("gives depth from channel {}, read as {}: {:.4g} to {:.4g} m", channel,
                         depth_encoding_names[static_cast<std::size_t>(encoding)], least, most));
    if (const auto blind = std::ranges::count_if(values, [](float z) { return z <= 0; }); blind > 0) {
      say.warn(
          fmt::format("has a depth of 0 or less in {} of {} pixels, which hides everything there; "
                      "use infinity where nothing is hit",
                      blind, values.size()));
    }
  };
  return decode_file(path, "depth", [&](std::string_view bytes) {
    if (!codecs::is_exr(bytes)) throw InputError("it is not an EXR file, and depth needs floats");
    Plane depth = codecs::decode_exr_depth(bytes, layout.channel, to_metres, say);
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

}  // namespace rainbench
