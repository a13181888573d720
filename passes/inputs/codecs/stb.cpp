#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <memory>

#include "passes/inputs/codecs/codecs.h"
#include "support/error.h"
#include "support/parallel.h"

namespace rainbench::codecs {
namespace {

// stb fills in what a cut-off file lacks and reports success, so the reader notes when it is asked for too
// much.
struct StbSource {
  std::string_view rest;
  bool run_lengths = false;
  const char* read_ahead = nullptr;  // stb's own buffer, which it may fill only in part
  bool cut_off = false;

  static int read(void* self, char* to, int wanted) {
    auto& source = *static_cast<StbSource*>(self);
    if (source.read_ahead == nullptr) source.read_ahead = to;
    const auto count = static_cast<int>(source.rest.copy(to, wanted));
    source.rest.remove_prefix(count);
    if (count < wanted && (count == 0 || to != source.read_ahead)) source.cut_off = true;
    if (count == 0 && source.run_lengths) {
      // Past the end stb reads zeros, and its Radiance decoder would take runs of no length for ever.
      *to = '\n';
      return 1;
    }
    return count;
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<StbSource*>(self)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<StbSource*>(self)->rest.empty() ? 1 : 0; }
};

// The value of every code of a channel.
template <class Code>
std::vector<float> code_values(Transfer transfer) {
  constexpr std::size_t largest = std::numeric_limits<Code>::max();
  std::vector<float> values(largest + 1);
  for (std::size_t code = 0; code <= largest; ++code) {
    const double share = static_cast<double>(code) / largest;
    values[code] = static_cast<float>(transfer == Transfer::srgb ? light_from_srgb(share) : share);
  }
  return values;
}

template <class Sample, class Colour, class Alpha>
Image expand_to_rgba(const Sample* samples, Extent size, std::size_t channels, Colour colour, Alpha alpha) {
  Image image(size);
  const std::size_t step = channels < 3 ? 0 : 1;
  parallel_for(size.height, [&](std::size_t y) {
    const Sample* at = samples + y * size.width * channels;
    for (std::uint32_t x = 0; x < size.width; ++x, at += channels) {
      image.at(x, y) = {colour(at[0]), colour(at[step]), colour(at[2 * step]),
                        channels % 2 == 0 ? alpha(at[channels - 1]) : 1};
    }
  });
  return image;
}

template <class Sample>
using StbLoader = Sample* (*)(const stbi_io_callbacks*, void*, int*, int*, int*, int);

template <class Sample>
Image load_with_stb(StbLoader<Sample> load, std::string_view bytes, Extent size, int stated_channels,
                    Transfer transfer) {
  if (size.pixels() * stated_channels * sizeof(Sample) > INT_MAX) {
    throw InputError("its samples take over 2 GiB, the limit for this kind of file; save it as EXR");
  }
  check_length(bytes, size);
  const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::at_end};
  StbSource source{.rest = bytes, .run_lengths = std::is_same_v<Sample, float>};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Sample, void (*)(void*)> samples(
      load(&callbacks, &source, &width, &height, &channels, 0), stbi_image_free);
  if (source.cut_off) throw InputError("the file is cut off");
  if (!samples) throw InputError(fmt::format("it cannot be decoded ({})", stbi_failure_reason()));
  const Extent loaded{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  if constexpr (std::is_same_v<Sample, float>) {
    return expand_to_rgba(samples.get(), loaded, channels, std::identity{}, std::identity{});
  } else {
    const auto table = [](Transfer kind) {
      return [values = code_values<Sample>(kind)](Sample code) { return values[code]; };
    };
    return expand_to_rgba(samples.get(), loaded, channels, table(transfer), table(Transfer::linear));
  }
}

}  // namespace

Image decode_with_stb(std::string_view bytes, Transfer transfer) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  check_form(bytes);
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(data, length, &width, &height, &channels) == 0) {
    // stb gives up on the header of a huge image without saying so.
    throw InputError(fmt::format(
        "it is not a sound PNG, JPEG, TGA, Radiance HDR or EXR image of 1 to {} pixels a side", max_side));
  }
  if (std::min(width, height) < 1 || std::max(width, height) > static_cast<int>(max_side)) {
    throw InputError(fmt::format("it is {}x{}, and a side must be 1 to {} pixels", width, height, max_side));
  }
  const Extent size{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  if (stbi_is_hdr_from_memory(data, length) != 0)
    return load_with_stb(stbi_loadf_from_callbacks, bytes, size, channels, transfer);
  if (stbi_is_16_bit_from_memory(data, length) != 0)
    return load_with_stb(stbi_load_16_from_callbacks, bytes, size, channels, transfer);
  return load_with_stb(stbi_load_from_callbacks, bytes, size, channels, transfer);
}

std::string encode_png_codes(std::span<const std::uint8_t> codes, Extent size) {
  std::string bytes;
  const auto append = [](void* to, void* data, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), count);
  };
  if (stbi_write_png_to_func(append, &bytes, static_cast<int>(size.width), static_cast<int>(size.height),
                             static_cast<int>(codes.size() / size.pixels()), codes.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace rainbench::codecs
