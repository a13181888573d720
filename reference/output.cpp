#include "reference/output.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "reference/numerics/hash.h"
#include "support/lists.h"

namespace rainbench {

std::vector<std::uint32_t> RowSample::pick(std::uint32_t height) const {
  // One row from each of `count` equal bands, so that no part of the output goes unseen.
  const std::uint32_t count = std::min(at_most, height);
  std::vector<std::uint32_t> rows(count);
  for (std::uint32_t band = 0; band < count; ++band) {
    const auto first = static_cast<std::uint32_t>(std::uint64_t{band} * height / count);
    const auto end = static_cast<std::uint32_t>((std::uint64_t{band} + 1) * height / count);
    rows[band] = first + reference::hash(band, height, 0, seed).x % (end - first);
  }
  if (count > 0) {
    rows.front() = 0;
    rows.back() = height - 1;
  }
  if (also.empty()) return rows;
  std::ranges::copy_if(also, std::back_inserter(rows), [&](std::uint32_t row) { return row < height; });
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

Image to_image(const Output& output) {
  Image image(output.size);
  std::memcpy(image.texels().data(), output.values.data(),
              std::min(image.texels().size_bytes(), output.values.size() * sizeof(float)));
  return image;
}

Output to_output(const std::string& name, const Image& image, RowSample sample) {
  Output output = Output::blank(name, image.size(), 4, sample);
  for (std::size_t row = 0; row < output.rows.size(); ++row) {
    std::memcpy(&output.at(0, row, 0), &image.at(0, output.rows[row]), image.width() * sizeof(Rgba));
  }
  return output;
}

Output values_of(const Expected& expected) {
  return {expected.name, expected.size, expected.channels, expected.rows,
          mapped(expected.values, &Allowed::value)};
}

Expected exactly(const Output& output) {
  const auto exact = [](float value) { return Allowed{value, 0}; };
  return {{output.name, output.size, output.channels, output.rows, mapped(output.values, exact)}};
}

}  // namespace rainbench
