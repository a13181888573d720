#include "passes/inputs/codecs/exr_windows.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfPartType.h>
#include <fmt/core.h>
#include <stb/stb_image.h>

#include <climits>
#include <memory>

#include "reference/params/names.h"
#include "support/error.h"

namespace rainbench::codecs {
namespace {

// In these compressions OpenEXR 3.1 takes rows that are shorter than the header says, and fills them from
// stale memory.
void check_row_length(Imf::InputPart& part) {
  const Imf::Header& header = part.header();
  const Imf::Compression compression = header.compression();
  if (header.type() != Imf::SCANLINEIMAGE || compression > Imf::ZIP_COMPRESSION) return;
  const Extent size = extent_of(header.dataWindow());
  const std::int64_t rows = compression == Imf::ZIP_COMPRESSION ? std::min(size.height, 16U) : 1;
  std::int64_t bytes = 0;
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    const Imf::Channel& channel = entry.channel();
    bytes += rows / channel.ySampling * size.width / channel.xSampling * (channel.type == Imf::HALF ? 2 : 4);
  }
  const auto promised = static_cast<int>(std::min<std::int64_t>(bytes, INT_MAX));
  const char* chunk = nullptr;
  int stored = 0;
  part.rawPixelData(header.dataWindow().min.y, chunk, stored);
  if (stored >= promised) return;  // it is not packed
  std::int64_t held = 0;
  if (compression == Imf::RLE_COMPRESSION) {
    for (int at = 0; at < stored;) {
      const int count = static_cast<std::uint8_t>(chunk[at]);
      held += count < 128 ? count + 1 : 256 - count;
      at += count < 128 ? 2 : 257 - count;
    }
  } else if (compression != Imf::NO_COMPRESSION) {
    const auto unpacked = std::make_unique_for_overwrite<char[]>(promised);
    held = stbi_zlib_decode_buffer(unpacked.get(), promised, chunk, stored);
    if (held < 0) return;  // too long or damaged, which the library finds
  }
  if (held < promised) throw InputError("its header is wrong: the rows are shorter than it says");
}

}  // namespace

void check_ends(Imf::InputPart& part, const std::string& channel) {
  check_row_length(part);
  const Imath::Box2i window = part.header().dataWindow();
  std::vector<float> row(extent_of(window).width);
  for (const int y : {window.min.y, window.max.y}) {
    Imf::FrameBuffer buffer;
    buffer.insert(channel, Imf::Slice::Make(Imf::FLOAT, row.data(), {{window.min.x, y}, {window.max.x, y}}));
    part.setFrameBuffer(buffer);
    part.readPixels(y);
  }
}

Imath::Box2i visible_window(const Imf::Header& header, const Remarks& remarks) {
  const Imath::Box2i visible = overlap(header.dataWindow(), header.displayWindow());
  if (visible.isEmpty()) throw InputError("its data window lies outside its display window");
  const Extent held = extent_of(visible), size = extent_of(header.displayWindow());
  if (std::max(size.width, size.height) > max_side) {
    throw InputError(fmt::format("it is {}, and a side must be 1 to {} pixels", to_string(size), max_side));
  }
  const std::string gap =
      fmt::format("holds only {} of its display window of {}", to_string(held), to_string(size));
  // A few bytes must not claim gigabytes of padding.
  if (size.pixels() > std::max<std::size_t>(16 * held.pixels(), 1 << 24)) throw InputError("it " + gap);
  if (held != size) remarks.warn(gap + "; the rest is empty");
  return visible;
}

}  // namespace rainbench::codecs
