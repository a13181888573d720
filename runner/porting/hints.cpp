#include "runner/porting/porting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/answers.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"
#include "reference/params/settings.h"
#include "support/lists.h"

namespace rainbench {
namespace {

// Below, a picture is a function from x and y to a texel, so that only the rows that are compared cost
// anything.
auto picture_of(const Image& image) {
  return [&image](std::uint32_t x, std::uint32_t y) { return image.at(x, y); };
}

// For the rows that it holds.
auto picture_of(Expected expected) {
  std::vector<std::size_t> row_at(expected.size.height);
  for (std::size_t row = 0; row < expected.rows.size(); ++row) row_at[expected.rows[row]] = row;
  return [held = std::move(expected), row_at](std::uint32_t x, std::uint32_t y) {
    const auto value = [&](std::uint32_t channel) { return held.at(x, row_at[y], channel).value; };
    return Rgba{value(0), value(1), value(2), value(3)};
  };
}

Rgba black(std::uint32_t /*x*/, std::uint32_t /*y*/) { return {}; }

// A mistake shows all over, so of a large image a sample will do.
std::vector<std::uint32_t> rows_to_compare(Extent size) {
  return RowSample{(1U << 19) / size.width}.pick(size.height);
}

// Over the displayable range, so that a clipped PNG and a few bright lights do not decide it.
double mean_error(const auto& picture, const Image& image) {
  const std::vector<std::uint32_t> rows = rows_to_compare(image.size());
  double sum = 0;
  for (const std::uint32_t y : rows) {
    for (std::uint32_t x = 0; x < image.width(); ++x) {
      const Rgba texel = picture(x, y);
      for (std::size_t channel = 0; channel < 3; ++channel) {
        const float gap =
            std::clamp(texel[channel], 0.0F, 1.0F) - std::clamp(image.at(x, y)[channel], 0.0F, 1.0F);
        sum += std::isnan(gap) ? 1 : std::abs(gap);
      }
    }
  }
  return sum / static_cast<double>(rows.size() * image.width());
}

// The nearest texel within the image.
Rgba clamped_at(const Image& image, double x, double y) {
  return image.at(static_cast<std::uint32_t>(std::clamp(x, 0.0, image.width() - 1.0)),
                  static_cast<std::uint32_t>(std::clamp(y, 0.0, image.height() - 1.0)));
}

auto upside_down(auto picture, Extent size) {
  return [picture = std::move(picture), size](std::uint32_t x, std::uint32_t y) {
    return picture(x, size.height - 1 - y);
  };
}

template <class Texel>
Grid<Texel> flipped(const Grid<Texel>& grid) {
  return painted(grid.size(),
                 [&](std::uint32_t x, std::uint32_t y) { return grid.at(x, grid.height() - 1 - y); });
}

// Shows only that share of the image, from its top left corner.
auto zoomed(const Image& image, double across, double down) {
  return [=, &image](double x, double y) {
    const double u = (x + 0.5) * across - 0.5, v = (y + 0.5) * down - 0.5;
    Rgba sum{};
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
      const double i = std::floor(u) + (corner & 1U), j = std::floor(v) + (corner >> 1U);
      const auto weight = static_cast<float>((1 - std::abs(u - i)) * (1 - std::abs(v - j)));
      for (std::size_t channel = 0; channel < 4; ++channel)
        sum[channel] += weight * clamped_at(image, i, j)[channel];
    }
    return sum;
  };
}

// With `change(texel, channel)` for each colour channel.
auto recoloured(auto picture, auto change) {
  return [picture = std::move(picture), change](std::uint32_t x, std::uint32_t y) {
    const Rgba texel = picture(x, y);
    return Rgba{change(texel, 0), change(texel, 1), change(texel, 2), texel[3]};
  };
}

auto with_curve(auto picture, double (*curve)(double)) {
  return recoloured(std::move(picture), [=](const Rgba& texel, int channel) {
    return static_cast<float>(curve(texel[channel]));
  });
}

auto reference_from(const Pass& pass, Job job, Image frame, std::span<const std::uint32_t> rows) {
  reference::quantise(frame, job.format);
  job.frame = std::make_shared<const Image>(std::move(frame));
  return picture_of(std::move(pass.reference(job, {.sample{0, 0, rows}}).at(pass.shown_stage(job.settings))));
}

std::string direction_text(int right, int down) {
  const std::string across = right == 0 ? "" : right > 0 ? "right" : "left";
  const std::string along = down == 0 ? "" : down > 0 ? "down" : "up";
  return across + (right != 0 && down != 0 ? " and " : "") + along;
}

}  // namespace

std::optional<std::string> porting_hint(const Pass& pass, const Job& job, const Image& expected,
                                        const Image& actual) {
  std::optional<std::string> likeliest;
  const auto correct = picture_of(expected);
  double least_error = mean_error(correct, actual) / 2;
  const auto suspect = [&](const std::string& hint, const auto& outcome) {
    const double error = mean_error(outcome, actual);  // that remains if this is the mistake
    if (error < least_error) likeliest = hint;
    least_error = std::min(least_error, error);
  };
  if (job.frame->size() == actual.size())
    suspect("the image is the input, unchanged: the pass has not run, or wrote elsewhere",
            picture_of(*job.frame));
  suspect("the image is upside down: row 0 is the top", upside_down(correct, expected.size()));
  suspect("red and blue are swapped: the order is RGBA",
          recoloured(correct, [](const Rgba& texel, int channel) { return texel[2 - channel]; }));
  suspect("the image holds sRGB codes where linear light is expected: it was encoded once too often",
          with_curve(correct, srgb_from_light));
  suspect("the image is black: nothing was drawn, or it was captured too early", black);
  suspect("the colour is multiplied by alpha: turn blending off",
          recoloured(correct, [](const Rgba& texel, int channel) { return texel[channel] * texel[3]; }));
  suspect(
      "the image holds linear light where sRGB is expected, or was decoded twice: for a linear PNG, give "
      "--png linear",
      with_curve(correct, light_from_srgb));
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right) {
      if (right == 0 && down == 0) continue;
      suspect(fmt::format("the image is shifted by one pixel, {}: pixel centres are at +0.5",
                          direction_text(right, down)),
              [&](double x, double y) { return clamped_at(expected, x - right, y - down); });
    }
  }

  // These two leave the frame as it is and spoil only the effect, so the reference must make the same
  // mistake.
  const Extent size = job.frame->size();
  const std::vector<std::uint32_t> rows = rows_to_compare(actual.size());
  const std::vector<std::uint32_t> mirrored =
      mapped(rows, [&](std::uint32_t y) { return actual.height() - 1 - y; });
  Job turned = job;
  if (job.depth) turned.depth = std::make_shared<const Plane>(flipped(*job.depth));
  suspect("the frame is upright, but the effect is upside down: y runs down from the top",
          upside_down(reference_from(pass, turned, flipped(*job.frame), mirrored), actual.size()));
  Image codes = painted(size, with_curve(picture_of(*job.frame), srgb_from_light));
  suspect("the effect was computed on sRGB codes: decode the frame to linear light first",
          with_curve(reference_from(pass, job, std::move(codes), rows), light_from_srgb));

  if (size.width % 16 == 0 && size.height % 16 == 0) return likeliest;
  const std::string spans = fmt::format(
      "coordinates are scaled by the frame's size, but the blur's copies round their sizes up, so they span "
      "{}x{} and {}x{} pixels, not the frame's {}x{}: divide a position by 4 or 16, then by the "
      "copy's own size",
      (size.width + 3) / 4 * 4, (size.height + 3) / 4 * 4, (size.width + 15) / 16 * 16,
      (size.height + 15) / 16 * 16, size.width, size.height);
  if (pass.name == "blur") {
    // The copy then shows only the frame's share of what it should span.
    const double factor = with_settings(BlurParams{}, job.settings).level;
    suspect(spans, zoomed(expected, size.width / (factor * expected.width()),
                          size.height / (factor * expected.height())));
  } else if (pass.name == "lens") {
    const LensParams params = with_settings(LensParams{}, job.settings);
    suspect(spans, picture_of(reference::lens({*job.frame, job.format, {}, {0, 0, rows}}, params,
                                              reference::CopySpan::the_frame)));
  }
  return likeliest;
}

std::vector<std::string> capture_hints(const Image& expected, const Image& actual,
                                       const std::string& lossy_compression, bool judges_alpha) {
  std::vector<std::string> hints;
  if (!lossy_compression.empty()) {
    hints.push_back(fmt::format(
        "the EXR is compressed with {}, which is lossy: save it with ZIP, PIZ or none", lossy_compression));
  }
  const auto alpha_is = [](float alpha, const Image& image) {
    return std::ranges::all_of(image.texels(), [&](const Rgba& texel) { return texel[3] == alpha; });
  };
  if (judges_alpha && alpha_is(0, actual) != alpha_is(0, expected)) {
    hints.push_back(
        fmt::format("alpha is 0 throughout {}, as capture tools write it, and alpha is judged too: "
                    "save the file without alpha, or give --ignore-alpha",
                    alpha_is(0, actual) ? "the image" : "--input"));
  }
  if (judges_alpha && alpha_is(1, actual) && !alpha_is(1, expected) && !alpha_is(0, expected))
    hints.emplace_back(
        "alpha is 1 throughout the image, and the pass keeps the frame's: write it, or give --ignore-alpha");
  const auto eight_bits = [](const Image& image) {
    return std::ranges::all_of(image.texels(), [](const Rgba& texel) {
      return texel[1] <= 1 && std::abs(std::remainder(255 * texel[1], 1.0F)) < 0.13F;
    });
  };
  if (eight_bits(actual) && !eight_bits(expected) && mean_error(black, actual) > 0)
    hints.emplace_back(
        "every value is a whole number of 255ths: draw into a half-float target, or give --format rgba8");
  return hints;
}

}  // namespace rainbench
