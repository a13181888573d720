#include "reference/image/resample.h"

#include <algorithm>

#include "support/parallel.h"

namespace rainbench {
namespace {

struct ResampleTap {
  std::uint32_t index;
  double weight;
};

// For each new texel of an axis, the old ones that make it.
std::vector<std::vector<ResampleTap>> resample_taps(std::uint32_t from, std::uint32_t to) {
  // Growing, a box one old texel wide interpolates linearly; shrinking, one new texel wide averages.
  const double width = std::max(1.0, static_cast<double>(from) / to);
  std::vector<std::vector<ResampleTap>> taps(to);
  for (std::uint32_t i = 0; i < to; ++i) {
    const double centre = (i + 0.5) * from / to;
    const double low = std::max(centre - width / 2, 0.0), high = std::min<double>(centre + width / 2, from);
    for (auto index = static_cast<std::uint32_t>(low); index < high; ++index) {
      taps[i].push_back({index, (std::min(high, index + 1.0) - std::max<double>(low, index)) / (high - low)});
    }
  }
  return taps;
}

}  // namespace

Image resample(const Image& image, Extent size) {
  if (size == image.size()) return image;
  const auto columns = resample_taps(image.width(), size.width);
  const auto rows = resample_taps(image.height(), size.height);
  Image result(size);
  parallel_for(size.height, [&](std::size_t y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      std::array<double, 4> sum{};
      for (const ResampleTap& row : rows[y]) {
        for (const ResampleTap& column : columns[x]) {
          const Rgba& texel = image.at(column.index, row.index);
          for (std::size_t c = 0; c < 4; ++c) sum[c] += row.weight * column.weight * texel[c];
        }
      }
      for (std::size_t c = 0; c < 4; ++c) result.at(x, y)[c] = static_cast<float>(sum[c]);
    }
  });
  return result;
}

Plane resample(const Plane& depth, Extent size) {
  const auto nearest = [](std::uint32_t i, std::uint32_t from, std::uint32_t to) {
    return (2 * i + 1) * from / (2 * to);
  };
  return painted(size, [&](std::uint32_t x, std::uint32_t y) {
    return depth.at(nearest(x, depth.width(), size.width), nearest(y, depth.height(), size.height));
  });
}

}  // namespace rainbench
