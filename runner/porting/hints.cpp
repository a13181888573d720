#include "runner/porting/porting.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/answers.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"
#include "reference/params/settings.h"

namespace rainbench {
namespace {

// Over the displayable range, so that a clipped PNG and a few bright lights do not decide it.
double mean_error(const Image& one, const Image& other) {
  double sum = 0;
  for (std::size_t i = 0; i < one.texels().size(); ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const float gap = std::clamp(one.texels()[i][channel], 0.0F, 1.0F) -
                        std::clamp(other.texels()[i][channel], 0.0F, 1.0F);
      sum += std::isnan(gap) ? 1 : std::abs(gap);
    }
  }
  return sum / static_cast<double>(one.texels().size());
}

// The nearest texel within the image.
Rgba clamped_at(const Image& image, double x, double y) {
  return image.at(static_cast<std::uint32_t>(std::clamp(x, 0.0, image.width() - 1.0)),
                  static_cast<std::uint32_t>(std::clamp(y, 0.0, image.height() - 1.0)));
}

auto upside_down(const auto& grid) {
  return painted(grid.size(),
                 [&](std::uint32_t x, std::uint32_t y) { return grid.at(x, grid.height() - 1 - y); });
}

// Shows only that share of the image, from its top left corner.
Image zoomed(const Image& image, double across, double down) {
  return painted(image.size(), [&](double x, double y) {
    const double u = (x + 0.5) * across - 0.5, v = (y + 0.5) * down - 0.5;
    Rgba sum{};
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
      const double i = std::floor(u) + (corner & 1U), j = std::floor(v) + (corner >> 1U);
      const auto weight = static_cast<float>((1 - std::abs(u - i)) * (1 - std::abs(v - j)));
      for (std::size_t channel = 0; channel < 4; ++channel)
        sum[channel] += weight * clamped_at(image, i, j)[channel];
    }
    return sum;
  });
}

// With `change(texel, channel)` for each colour channel.
Image recoloured(Image image, const auto& change) {
  for (Rgba& texel : image.texels()) texel = {change(texel, 0), change(texel, 1), change(texel, 2), texel[3]};
  return image;
}

Image with_curve(const Image& image, double (*curve)(double)) {
  return recoloured(
      image, [&](const Rgba& texel, int channel) { return static_cast<float>(curve(texel[channel])); });
}

Image reference_from(const Pass& pass, Job job, Image frame) {
  reference::quantise(frame, job.format);
  job.frame = std::make_shared<const Image>(std::move(frame));
  return to_image(values_of(pass.reference(job, {}).at(pass.shown_stage(job.settings))));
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
  double least_error = mean_error(expected, actual) / 2;
  const auto suspect = [&](const std::string& hint, const Image& outcome) {
    const double error = mean_error(outcome, actual);  // that remains if this is the mistake
    if (error < least_error) likeliest = hint;
    least_error = std::min(least_error, error);
  };
  if (job.frame->size() == actual.size())
    suspect("the image is the input, unchanged: the pass has not run, or wrote elsewhere", *job.frame);
  suspect("the image is upside down: row 0 is the top", upside_down(expected));
  suspect("red and blue are swapped: the order is RGBA",
          recoloured(expected, [](const Rgba& texel, int channel) { return texel[2 - channel]; }));
  suspect("the image holds sRGB codes where linear light is expected: it was encoded once too often",
          with_curve(expected, srgb_from_light));
  suspect("the image is black: nothing was drawn, or it was captured too early", Image(expected.size()));
  suspect("the colour is multiplied by alpha: turn blending off",
          recoloured(expected, [](const Rgba& texel, int channel) { return texel[channel] * texel[3]; }));
  suspect(
      "the image holds linear light where sRGB is expected, or was decoded twice: for a linear PNG, give "
      "--png linear",
      with_curve(expected, light_from_srgb));
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right) {
      if (right == 0 && down == 0) continue;
      suspect(fmt::format("the image is shifted by one pixel, {}: pixel centres are at +0.5",
                          direction_text(right, down)),
              painted(expected.size(),
                      [&](double x, double y) { return clamped_at(expected, x - right, y - down); }));
    }
  }

  // These two leave the frame as it is and spoil only the effect, so the reference must make the same
  // mistake.
  Job flipped = job;
  if (job.depth) flipped.depth = std::make_shared<const Plane>(upside_down(*job.depth));
  suspect("the frame is upright, but the effect is upside down: y runs down from the top",
          upside_down(reference_from(pass, flipped, upside_down(*job.frame))));
  suspect("the effect was computed on sRGB codes: decode the frame to linear light first",
          with_curve(reference_from(pass, job, with_curve(*job.frame, srgb_from_light)), light_from_srgb));

  const Extent size = job.frame->size();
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
    const Expected lens = reference::lens({*job.frame, job.format}, params, reference::CopySpan::the_frame);
    suspect(spans, to_image(values_of(lens)));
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
  if (eight_bits(actual) && !eight_bits(expected) && mean_error(actual, Image(actual.size())) > 0)
    hints.emplace_back(
        "every value is a whole number of 255ths: draw into a half-float target, or give --format rgba8");
  return hints;
}

}  // namespace rainbench
