#include "runner/porting/hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/lens.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/storage.h"
#include "reference/params/settings.h"

namespace rainbench {
namespace {

struct Suspect {
  std::string hint;
  double error = 0;  // that remains if this is the mistake
};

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

template <class Texel, class From>
Grid<Texel> rearranged(const Grid<Texel>& grid, From from) {
  Grid<Texel> result(grid.size());
  const std::int64_t width = grid.width();
  const std::int64_t height = grid.height();
  for (std::uint32_t y = 0; y < grid.height(); ++y) {
    for (std::uint32_t x = 0; x < grid.width(); ++x) {
      const std::array<std::int64_t, 2> source = from(x, y, width, height);
      result.at(x, y) = grid.at(std::clamp<std::int64_t>(source[0], 0, width - 1),
                                std::clamp<std::int64_t>(source[1], 0, height - 1));
    }
  }
  return result;
}

template <class Texel>
Grid<Texel> upside_down(const Grid<Texel>& grid) {
  return rearranged(grid, [](std::int64_t x, std::int64_t y, std::int64_t, std::int64_t height) {
    return std::array{x, height - 1 - y};
  });
}

Image shifted(const Image& image, int right, int down) {
  return rearranged(image, [=](std::int64_t x, std::int64_t y, std::int64_t, std::int64_t) {
    return std::array{x - right, y - down};
  });
}

// Shows only that share of the image, from its top left corner.
Image zoomed(const Image& image, double across, double down) {
  Image result(image.size());
  const auto place = [](std::uint32_t index, double share) {
    return std::max((index + 0.5) * share - 0.5, 0.0);
  };
  for (std::uint32_t y = 0; y < image.height(); ++y) {
    for (std::uint32_t x = 0; x < image.width(); ++x) {
      for (std::uint32_t corner = 0; corner < 4; ++corner) {
        const double i = std::floor(place(x, across)) + (corner & 1U),
                     j = std::floor(place(y, down)) + (corner >> 1U);
        const auto weight =
            static_cast<float>((1 - std::abs(place(x, across) - i)) * (1 - std::abs(place(y, down) - j)));
        const Rgba& texel = image.at(std::min(static_cast<std::uint32_t>(i), image.width() - 1),
                                     std::min(static_cast<std::uint32_t>(j), image.height() - 1));
        for (std::size_t channel = 0; channel < 4; ++channel)
          result.at(x, y)[channel] += weight * texel[channel];
      }
    }
  }
  return result;
}

Image times_alpha(Image image) {
  for (Rgba& texel : image.texels())
    texel = {texel[0] * texel[3], texel[1] * texel[3], texel[2] * texel[3], texel[3]};
  return image;
}

Image with_curve(Image image, double (*curve)(double)) {
  for (Rgba& texel : image.texels()) {
    for (std::size_t channel = 0; channel < 3; ++channel)
      texel[channel] = static_cast<float>(curve(texel[channel]));
  }
  return image;
}

Image red_for_blue(Image image) {
  for (Rgba& texel : image.texels()) std::swap(texel[0], texel[2]);
  return image;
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
  std::vector<Suspect> suspects;
  const auto suspect = [&](const std::string& hint, const Image& outcome) {
    suspects.push_back({hint, mean_error(outcome, actual)});
  };
  if (job.frame->size() == actual.size())
    suspect("the image is the input, unchanged: the pass has not run, or wrote elsewhere", *job.frame);
  suspect("the image is upside down: row 0 is the top", upside_down(expected));
  suspect("red and blue are swapped: the order is RGBA", red_for_blue(expected));
  suspect("the image holds sRGB codes where linear light is expected: it was encoded once too often",
          with_curve(expected, srgb_from_light));
  suspect("the image is black: nothing was drawn, or it was captured too early", Image(expected.size()));
  suspect("the colour is multiplied by alpha: turn blending off", times_alpha(expected));
  suspect(
      "the image holds linear light where sRGB is expected, or was decoded twice: for a linear PNG, give "
      "--png linear",
      with_curve(expected, light_from_srgb));
  for (int down = -1; down <= 1; ++down) {
    for (int right = -1; right <= 1; ++right) {
      if (right == 0 && down == 0) continue;
      suspect(fmt::format("the image is shifted by one pixel, {}: pixel centres are at +0.5",
                          direction_text(right, down)),
              shifted(expected, right, down));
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
  const bool rounds_up =
      (pass.name == "lens" || pass.name == "blur") && (size.width % 16 != 0 || size.height % 16 != 0);
  const std::string spans = fmt::format(
      "the blur's copies round their sizes up, so they span {}x{} and {}x{} pixels, not the frame's {}x{}: "
      "divide a position by 4 or 16, then by the copy's own size",
      (size.width + 3) / 4 * 4, (size.height + 3) / 4 * 4, (size.width + 15) / 16 * 16,
      (size.height + 15) / 16 * 16, size.width, size.height);
  if (rounds_up && pass.name == "blur") {
    // The copy then shows only the frame's share of what it should span.
    const double factor = with_settings(BlurParams{}, job.settings).level;
    suspect("coordinates are scaled by the frame's size, but " + spans,
            zoomed(expected, size.width / (factor * expected.width()),
                   size.height / (factor * expected.height())));
  } else if (rounds_up) {
    suspect("coordinates are scaled by the frame's size, but " + spans,
            to_image(
                values_of(reference::lens({*job.frame, job.format}, with_settings(LensParams{}, job.settings),
                                          reference::CopySpan::the_frame))));
  }

  const Suspect& likeliest = *std::ranges::min_element(suspects, {}, &Suspect::error);
  if (likeliest.error < mean_error(expected, actual) / 2) return likeliest.hint;
  return std::nullopt;
}

std::vector<std::string> capture_hints(const Image& expected, const Image& actual,
                                       const std::string& lossy_compression, bool judges_alpha) {
  std::vector<std::string> hints;
  if (!lossy_compression.empty()) {
    hints.push_back(fmt::format(
        "the EXR is compressed with {}, which is lossy: save it with ZIP, PIZ or none", lossy_compression));
  }
  const auto clear = [](const Image& image) {
    return std::ranges::all_of(image.texels(), [](const Rgba& texel) { return texel[3] == 0; });
  };
  if (judges_alpha && clear(actual) != clear(expected)) {
    hints.push_back(
        fmt::format("alpha is 0 throughout {}, as capture tools write it, and alpha is judged too: "
                    "save the file without alpha, or give --ignore-alpha",
                    clear(actual) ? "the image" : "--input"));
  }
  const auto opaque = [](const Image& image) {
    return std::ranges::all_of(image.texels(), [](const Rgba& texel) { return texel[3] == 1; });
  };
  if (judges_alpha && opaque(actual) && !opaque(expected) && !clear(expected))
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
