#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>

#include "passes/inputs/codecs/codecs.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::codecs {
namespace {

class ExrSource : public Imf::IStream {
 public:
  explicit ExrSource(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {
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

Extent extent_of(const Imath::Box2i& window) {
  return {static_cast<std::uint32_t>(window.size().x + 1), static_cast<std::uint32_t>(window.size().y + 1)};
}

std::vector<std::string> channel_names(const Imf::Header& header) {
  std::vector<std::string> names;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    names.emplace_back(channel.name());
  if (names.empty()) throw InputError("it has no channels");
  return names;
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
Grid<Texel> read_channels(Imf::InputFile& file, const std::vector<std::string>& names) {
  const Imath::Box2i window = file.header().dataWindow();
  Grid<Texel> grid(extent_of(window));
  file.setFrameBuffer(
      interleaved(names, reinterpret_cast<float*>(grid.texels().data()), sizeof(Texel), window));
  file.readPixels(window.min.y, window.max.y);
  return grid;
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

Image decode_exr_colour(std::string_view bytes) {
  ExrSource source(bytes);
  Imf::InputFile file(source);
  const std::vector<std::string> names = channel_names(file.header());
  const auto has = [&](const std::string& name) {
    return file.header().channels().findChannel(name) != nullptr;
  };
  const auto read_layer = [&](const std::string& layer) {
    return read_channels<Rgba>(file, {layer + "R", layer + "G", layer + "B", layer + "A"});
  };
  if (has("R") && has("G")) return read_layer("");
  if (has("RY")) return read_luminance_and_chroma(bytes);
  if (has("Y") || names.size() == 1) {
    Image image = read_channels<Rgba>(file, {has("Y") ? "Y" : names.front(), "no green", "no blue", "A"});
    for (Rgba& texel : image.texels()) texel[1] = texel[2] = texel[0];
    return image;
  }
  std::vector<std::string> layers;
  for (const std::string& name : names) {
    if (name.ends_with(".R")) layers.push_back(name.substr(0, name.size() - 1));
  }
  // Blender gives this name to the finished picture among its layers.
  const auto combined =
      std::ranges::find_if(layers, [](const std::string& layer) { return layer.ends_with("Combined."); });
  if (combined != layers.end()) return read_layer(*combined);
  if (layers.size() == 1) return read_layer(layers.front());
  throw InputError(fmt::format("it needs channels R, G and B, or Y, and has {}", join(names, ", ")));
}

Plane decode_exr_depth(std::string_view bytes) {
  ExrSource source(bytes);
  Imf::InputFile file(source);
  // Channels are stored by the alphabet, which would make alpha the first of RGBA.
  for (const char* name : {"Z", "R", "Y"}) {
    if (file.header().channels().findChannel(name) != nullptr) return read_channels<float>(file, {name});
  }
  const std::vector<std::string> names = channel_names(file.header());
  const auto layered =
      std::ranges::find_if(names, [](const std::string& name) { return name.ends_with("Depth.Z"); });
  return read_channels<float>(file, {layered != names.end() ? *layered : names.front()});
}

std::string encode_exr(const Image& image) { return encode_channels(image, {"R", "G", "B", "A"}); }
std::string encode_exr(const Plane& depth) { return encode_channels(depth, {"Z"}); }

}  // namespace rainbench::codecs
