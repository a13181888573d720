#include "conformance/diagnosis.h"

#include <algorithm>
#include <cmath>

#include "passes/inputs/image_files.h"

namespace rainbench::conformance {
namespace {

constexpr Rgba not_a_number{1, 0, 1, 1};

Rgba colour_of_share(double share) {
  if (!std::isfinite(share)) return not_a_number;
  const auto level = static_cast<float>(share);
  if (level > 1) return {1, std::max(0.0F, 1 - std::log2(level) / 4), 0, 1};
  return {0, 0.4F * level * level, 1.6F * level * (1 - level), 1};
}

struct Levels {
  float black = 0;
  float white = 1;
};

// A table's numbers are not colours, so they are spread over the greys.
Levels levels_of(const Output& values) {
  if (values.channels == 4 || values.values.empty()) return {};
  const auto [low, high] = std::minmax_element(values.values.begin(), values.values.end());
  return {*low, *high > *low ? *high : *low + 1};
}

Image value_picture(const Output& output, Levels levels) {
  return painted({output.size.width, static_cast<std::uint32_t>(output.rows.size())},
                 [&](std::uint32_t x, std::uint32_t row) {
                   Rgba colour{0, 0, 0, 1};
                   for (std::uint32_t channel = 0; channel < 3; ++channel) {
                     const float value = output.at(x, row, std::min(channel, output.channels - 1));
                     if (!std::isfinite(value)) return not_a_number;
                     colour[channel] = (value - levels.black) / (levels.white - levels.black);
                   }
                   return colour;
                 });
}

// Enlarges a small picture until it can be seen. A table is first cut down to the part around (x, y), and its
// cells need not be square: it may have one row, or four columns.
Image viewable(const Image& picture, std::uint32_t x, std::uint32_t y, bool table) {
  constexpr std::uint32_t comfortable = 512;
  const std::uint32_t longest = table ? comfortable : max_side;
  const Extent kept{std::min(picture.width(), longest), std::min(picture.height(), longest)};
  const std::uint32_t left = std::min(x - std::min(x, kept.width / 2), picture.width() - kept.width);
  const std::uint32_t top = std::min(y - std::min(y, kept.height / 2), picture.height() - kept.height);
  const auto zoom_of = [&](std::uint32_t side) {
    return std::max(1U, comfortable / (table ? side : std::max(kept.width, kept.height)));
  };
  const Extent zoom{zoom_of(kept.width), zoom_of(kept.height)};
  return painted({kept.width * zoom.width, kept.height * zoom.height},
                 [&](std::uint32_t column, std::uint32_t row) {
                   return picture.at(left + column / zoom.width, top + row / zoom.height);
                 });
}

std::vector<reports::Picture> write_pictures(std::string name, const Expected& expected, const Output& actual,
                                             const WorstValue& worst, const std::filesystem::path& out) {
  std::replace(name.begin(), name.end(), '/', '_');
  const auto row = static_cast<std::uint32_t>(
      std::lower_bound(expected.rows.begin(), expected.rows.end(), worst.y) - expected.rows.begin());

  std::vector<reports::Picture> pictures;
  const auto write = [&](const std::string& title, const Image& picture) {
    const std::string path = "failures/" + name + "/" + title + ".png";
    write_colour(out / path, viewable(picture, worst.x, row, expected.channels != 4), Transfer::srgb);
    pictures.push_back({title, path});
  };
  const Output wanted = values_of(expected);
  const Levels levels = levels_of(wanted);
  if (expected.rules.fault.empty()) write("expected", value_picture(wanted, levels));
  write("actual", value_picture(actual, levels));
  write("error", error_picture(expected, actual));
  return pictures;
}

}  // namespace

Image error_picture(const Expected& expected, const Output& actual) {
  std::size_t index = 0;
  return painted({expected.size.width, static_cast<std::uint32_t>(expected.rows.size())}, [&](auto...) {
    double largest = 0;
    for (std::uint32_t channel = 0; channel < expected.channels; ++channel, ++index) {
      if (channel >= expected.rules.judged_channels) continue;
      const float value = actual.values[index];
      largest = std::max(largest, share_of_bound(value, best_fit(expected, index, value)));
    }
    return colour_of_share(largest);
  });
}

reports::CaseResult diagnose(const std::string& name, const std::vector<Expected>& expected,
                             const std::vector<Output>& actual, const OutputCheck& verdict,
                             const std::filesystem::path& out) {
  const WorstValue& worst = verdict.worst;
  const Expected& stage = expected.at(worst.stage);
  reports::CaseResult result{.name = name};
  result.worst = {stage.name,   worst.x,     worst.y,    worst.channel, worst.expected,
                  worst.actual, worst.bound, worst.ulps, worst.share};
  if (verdict.passed()) return result;

  result.status = reports::Status::fail;
  result.message = verdict.message;
  const bool comparable = worst.stage < actual.size() && !stage.values.empty() &&
                          actual[worst.stage].size == stage.size &&
                          actual[worst.stage].values.size() == stage.values.size();
  if (comparable) result.pictures = write_pictures(name, stage, actual[worst.stage], worst, out);
  return result;
}

}  // namespace rainbench::conformance
