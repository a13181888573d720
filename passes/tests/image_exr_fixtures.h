#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>

#include <map>

#include "passes/tests/image_fixtures.h"

namespace rainbench {

using ChannelValues = std::map<std::string, float>;

// Saves EXRs whose channels each hold one value.
class ExrFolderTest : public ImageFolderTest {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }

  void save_parts(const std::vector<std::pair<std::string, ChannelValues>>& parts,
                  const Imf::Header& common = Imf::Header(1, 1)) const {
    std::vector<Imf::Header> headers(parts.size(), common);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!parts[i].first.empty()) headers[i].setName(parts[i].first);
      headers[i].setType(Imf::SCANLINEIMAGE);
      for (const auto& [name, value] : parts[i].second)
        headers[i].channels().insert(name, Imf::Channel(Imf::FLOAT));
    }
    Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
    const Imath::V2i sides = common.dataWindow().size() + Imath::V2i(1, 1);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      std::map<std::string, std::vector<float>> planes;
      Imf::FrameBuffer buffer;
      for (const auto& [name, value] : parts[i].second) {
        planes[name].assign(static_cast<std::size_t>(sides.x) * sides.y, value);
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[name].data(), common.dataWindow()));
      }
      Imf::OutputPart part(file, static_cast<int>(i));
      part.setFrameBuffer(buffer);
      part.writePixels(sides.y);
    }
  }

  void save_one_pixel(const ChannelValues& channels) const { save_parts({{"", channels}}); }

  const std::filesystem::path path = folder / "frame.EXR";
};

}  // namespace rainbench
