#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "passes/inputs/codecs/bytes.h"
#include "passes/inputs/codecs/codecs.h"
#include "passes/inputs/codecs/exr_channels.h"
#include "passes/inputs/codecs/exr_windows.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::codecs {
namespace {

// The library would refuse a large one as a file that it cannot read.
void check_window(std::string_view corners) {
  const auto corner = [&](std::size_t index) -> std::int64_t {
    return static_cast<std::int32_t>(number_at(corners, 4 * index, 4, std::endian::little));
  };
  const std::int64_t width = corner(2) - corner(0) + 1, height = corner(3) - corner(1) + 1;
  if (std::max(width, height) > max_side)
    throw InputError(fmt::format("it is {}x{}, and a side must be 1 to {} pixels", width, height, max_side));
}

// The library allocates what an attribute claims before it reads it. Each is a name, a type, a length and a
// value.
void check_attribute_lengths(std::string_view bytes) {
  const bool several_headers =
      Imf::isMultiPart(static_cast<int>(number_at(bytes, 4, 4, std::endian::little)));
  for (std::size_t at = 8; number_at(bytes, at, 1) != 0;) {
    const bool is_window = bytes_at(bytes, at).starts_with({"dataWindow\0box2i\0", 17});
    for (int text = 0; text < 2; ++text) at = std::min(bytes.find('\0', at), bytes.size()) + 1;
    if (is_window) check_window(bytes_at(bytes, at + 4, 16));
    at += 4 + number_at(bytes, at, 4, std::endian::little);
    if (at > bytes.size()) throw InputError("the file is cut off, or its header is wrong");
    if (several_headers && number_at(bytes, at, 1) == 0) ++at;
  }
}

bool names_linear_rec709(const std::string& space) {
  const auto says = [name = to_lower(space)](const char* word) {
    return name.find(word) != std::string::npos;
  };
  return to_lower(space) == "linear" || to_lower(space) == "scene_linear" ||
         (says("lin") && (says("709") || says("srgb")));
}

class ExrSource : public Imf::IStream {
 public:
  explicit ExrSource(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {
    check_attribute_lengths(bytes);
    // With these the library refuses a header before it allocates anything by its sizes.
    Imf::Header::setMaxImageSize(max_side, max_side);
    Imf::Header::setMaxTileSize(max_side, max_side);
  }

  bool read(char* to, int count) override {
    if (position_ > bytes_.size() || static_cast<std::size_t>(count) > bytes_.size() - position_) {
      throw InputError("the file is cut off");
    }
    position_ += bytes_.copy(to, count, position_);
    return position_ < bytes_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  std::string_view bytes_;
  std::uint64_t position_ = 0;
};

Channels channels_of(const Imf::MultiPartInputFile& file) {
  Channels channels;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
      channels.push_back({part, header.hasName() ? header.name() : "", channel.name()});
  }
  if (channels.empty()) throw InputError("it has no channels");
  return with_full_names(channels);
}

// `names` go with the floats of each texel in turn. A channel that the file lacks reads as 1 for alpha, else
// 0.
Imf::FrameBuffer interleaved(const std::vector<std::string>& names, const float* first,
                             std::size_t texel_bytes, const Imath::Box2i& window) {
  Imf::FrameBuffer buffer;
  for (std::size_t i = 0; i < names.size(); ++i) {
    buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, first + i, window, texel_bytes,
                                             texel_bytes * extent_of(window).width, 1, 1, i == 3 ? 1 : 0));
  }
  return buffer;
}

template <class Texel>
Grid<Texel> read_channels(Imf::InputPart& part, const std::vector<std::string>& names) {
  const Imath::Box2i window = part.header().dataWindow();
  Grid<Texel> grid(extent_of(window));
  part.setFrameBuffer(
      interleaved(names, reinterpret_cast<float*>(grid.texels().data()), sizeof(Texel), window));
  part.readPixels(window.min.y, window.max.y);
  return grid;
}

std::string lossy_compression(const Imf::Header& header, const std::string& channel) {
  const bool halves = header.channels()[channel].type == Imf::HALF;
  switch (header.compression()) {
    case Imf::PXR24_COMPRESSION:
      return halves ? "" : "PXR24";
    case Imf::B44_COMPRESSION:
      return halves ? "B44" : "";
    case Imf::B44A_COMPRESSION:
      return halves ? "B44A" : "";
    case Imf::DWAA_COMPRESSION:
      return "DWAA";
    case Imf::DWAB_COMPRESSION:
      return "DWAB";
    default:
      return "";
  }
}

Image read_luminance_and_chroma(std::string_view bytes) {
  ExrSource source(bytes);
  Imf::RgbaInputFile file(source);
  const Imath::Box2i window = file.dataWindow();
  Grid<Imf::Rgba> halves(extent_of(window));
  file.setFrameBuffer(Imf::ComputeBasePointer(halves.texels().data(), window), 1, halves.width());
  file.readPixels(window.min.y, window.max.y);
  Image image(halves.size());
  std::ranges::transform(halves.texels(), image.texels().begin(),
                         [](const Imf::Rgba& texel) { return Rgba{texel.r, texel.g, texel.b, texel.a}; });
  return image;
}

template <class Texel>
std::string encode_channels(const Grid<Texel>& grid, const std::vector<std::string>& names) {
  Imf::Header header(static_cast<int>(grid.width()), static_cast<int>(grid.height()));
  for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  header.zipCompressionLevel() = 1;  // floats gain little from more effort
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(interleaved(names, reinterpret_cast<const float*>(grid.texels().data()),
                                    sizeof(Texel), header.dataWindow()));
    file.writePixels(static_cast<int>(grid.height()));
  }
  return stream.str();
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.size() >= 4 && Imf::isImfMagic(&bytes.front()); }

Decoded decode_exr_colour(std::string_view bytes, const Request& request, const Remarks& remarks) {
  ExrSource source(bytes);
  Imf::MultiPartInputFile file(source);
  const ColourChannels colour = choose_colour(channels_of(file), request, remarks);
  Imf::InputPart part(file, colour.part);
  const Imf::Header& header = part.header();
  check_ends(part, colour.names[0]);
  visible_window(header, remarks);
  if (request.role != Role::data && Imf::hasChromaticities(header)) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    check_primaries({red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y}, remarks);
  }
  for (const char* key : {"colorInteropID", "oiio:ColorSpace", "unreal/colorSpace/destination"}) {
    const auto* space = header.findTypedAttribute<Imf::StringAttribute>(key);
    if (space != nullptr && request.role != Role::data && !names_linear_rec709(space->value()))
      remarks.warn(
          fmt::format("declares the colour space '{}', and is read as linear Rec. 709", space->value()));
  }
  Image image = colour.model == ColourModel::luminance_and_chroma ? read_luminance_and_chroma(bytes)
                                                                  : read_channels<Rgba>(part, colour.names);
  if (colour.model == ColourModel::grey) {
    for (Rgba& texel : image.texels()) texel[1] = texel[2] = texel[0];
  }
  const Rgba empty{0, 0, 0, header.channels().findChannel(colour.names[3]) != nullptr ? 0.0F : 1.0F};
  return {reframed(std::move(image), header.dataWindow(), header.displayWindow(), empty),
          lossy_compression(header, colour.names[0])};
}

Plane decode_exr_depth(std::string_view bytes, const std::optional<std::string>& channel,
                       const std::function<void(std::span<float>, const std::string&)>& to_metres,
                       const Remarks& remarks, std::string_view flag) {
  ExrSource source(bytes);
  Imf::MultiPartInputFile file(source);
  const Channel depth = choose_depth(channels_of(file), channel, flag);
  Imf::InputPart part(file, depth.part);
  check_ends(part, depth.name);
  const Imath::Box2i visible = visible_window(part.header(), remarks);
  Plane plane = reframed(read_channels<float>(part, {depth.name}), part.header().dataWindow(), visible);
  to_metres(plane.texels(), depth.full_name);
  return reframed(std::move(plane), visible, part.header().displayWindow(), INFINITY);
}

std::string encode_exr(const Image& image) { return encode_channels(image, {"R", "G", "B", "A"}); }
std::string encode_exr(const Plane& depth) { return encode_channels(depth, {"Z"}); }

}  // namespace rainbench::codecs
