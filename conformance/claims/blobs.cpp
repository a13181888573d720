#include "conformance/claims/blobs.h"

namespace rainbench::conformance {

std::vector<Blob> find_blobs(const Plane& values, double level) {
  Grid<std::uint8_t> taken(values.size());
  Blob blob;
  // A step off the left or top edge wraps to a huge coordinate, so one comparison serves both edges.
  const auto take = [&](std::uint32_t x, std::uint32_t y) {
    if (x >= values.width() || y >= values.height() || taken.at(x, y) != 0 || !(values.at(x, y) > level))
      return;
    taken.at(x, y) = 1;
    blob.push_back({x, y});
  };

  std::vector<Blob> blobs;
  for (std::uint32_t y = 0; y < values.height(); ++y) {
    for (std::uint32_t x = 0; x < values.width(); ++x) {
      take(x, y);
      std::size_t visited = 0;
      while (visited < blob.size()) {
        const Pixel pixel = blob[visited++];
        for (std::uint32_t around = 0; around < 9; ++around)
          take(pixel.x + around % 3 - 1, pixel.y + around / 3 - 1);
      }
      if (!blob.empty()) blobs.push_back(blob);
      blob.clear();
    }
  }
  return blobs;
}

Vec2 centre_of(const Blob& blob) {
  Vec2 sum{0, 0};
  for (const Pixel pixel : blob) sum = {sum[0] + pixel.x + 0.5, sum[1] + pixel.y + 0.5};
  const auto count = static_cast<double>(blob.size());
  return {sum[0] / count, sum[1] / count};
}

Plane channel_of(const Image& image, std::size_t channel) {
  return repainted(image, [&](const Rgba& texel) { return texel[channel]; });
}

}  // namespace rainbench::conformance
