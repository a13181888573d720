#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "conformance/inputs.h"
#include "conformance/probes/probe.h"
#include "passes/harness/transfer.h"
#include "reference/numerics/filter.h"
#include "reference/numerics/store.h"
#include "reference/params/names.h"

namespace rainbench::conformance {
namespace {

using Coordinate = std::array<float, 2>;

std::vector<Coordinate> random_coordinates(Dice& dice, double low, double high) {
  std::vector<Coordinate> coordinates(4096);
  for (Coordinate& at : coordinates)
    at = {static_cast<float>(dice.between(low, high)), static_cast<float>(dice.between(low, high))};
  return coordinates;
}

std::vector<Rgba> filtered(gpu::Headless& gpu, const Image& image, Format format, gpu::Sampling sampling,
                           const std::vector<Coordinate>& coordinates) {
  const gpu::Buffer texels = stage_image(gpu.device(), image, format);
  const gpu::Image texture = image_of(gpu, image.size(), gpu::to_vulkan(format), texels.mapped());
  return map_on_device<Rgba>(gpu, "probe_filter", coordinates, {gpu::sampled(texture.view(), sampling)});
}

// In a texture of 2 x 2 whose red is x and whose green is y, a sample is the filter's own weights. Vulkan
// puts no bound on a filter's arithmetic; here it may cost a step of the format.
void weights_keep_their_bits(Trial& trial, Format format, gpu::Sampling sampling) {
  Image corners({2, 2});
  corners.at(1, 0)[0] = corners.at(1, 1)[0] = corners.at(0, 1)[1] = corners.at(1, 1)[1] = 1;
  const bool repeats = sampling == gpu::Sampling::repeating;
  Dice dice("weights", trial.session().options.seed);
  const std::vector<Coordinate> coordinates = random_coordinates(dice, -1, 3);
  const std::vector<Rgba> samples = filtered(trial.gpu(), corners, format, sampling, coordinates);
  const std::uint32_t bits = trial.gpu().device().limits().subtexel_bits;
  trial.note(fmt::format("{} sub-texel bits", bits));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const double at = coordinates[i][axis];
      const double weight =
          repeats ? std::abs(std::remainder(2 * at - 0.5, 2)) : std::clamp(at - 0.5, 0.0, 1.0);
      trial.expect_result(
          Probed::floats, 4 * i + axis, fmt::format("the weight at {} = {}", "xy"[axis], at),
          samples[i][axis], weight,
          std::exp2(-static_cast<double>(bits)) + reference::spacing(weight, info_of(format).channels[0]));
    }
  }
}

// Since Vulkan states no bound for a filter's arithmetic, the references assume one.
void filters_as_the_bounds_assume(Trial& trial, Format format, gpu::Sampling sampling) {
  constexpr Extent size{131, 97};
  const bool repeats = sampling == gpu::Sampling::repeating;
  Dice dice("filter", trial.session().options.seed);
  const std::vector<Coordinate> coordinates =
      repeats ? random_coordinates(dice, -1, 2) : random_coordinates(dice, -1, size.width + 1);
  const auto axis = [&](float at, std::uint32_t texels) {
    return reference::FilterAxis(reference::Bounded(at) * (repeats ? texels : 1), texels,
                                 repeats ? reference::Edge::repeating : reference::Edge::clamped,
                                 trial.gpu().device().limits().subtexel_bits);
  };
  // Where neighbours are nearly equal the weights hardly matter, and only the arithmetic is left.
  const auto faint = [&](std::uint32_t, std::uint32_t) {
    const auto near = [&](double level) { return static_cast<float>(level * dice.between(0.99, 1)); };
    return Rgba{near(1), near(0.51), near(0.1), near(0.003)};
  };
  for (const auto& image : {painted_frame(size, format, faint), noise_frame(size, format, dice),
                            made_frame(Content::extreme, size, format, dice),
                            made_frame(Content::negative, size, format, dice)}) {
    const std::vector<Rgba> samples = filtered(trial.gpu(), *image, format, sampling, coordinates);
    const auto fetch = [&](std::uint32_t x, std::uint32_t y) {
      reference::Texel<4> texel;
      for (std::size_t c = 0; c < 4; ++c)
        texel[c] = reference::load(image->at(x, y)[c], info_of(format).channels[c]);
      return texel;
    };
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto [x, y] = coordinates[i];
      const reference::Texel<4> wanted = reference::bilinear<4>(
          axis(x, size.width), axis(y, size.height), fetch, [&](double largest, std::size_t c) {
            return reference::filter_rounding(largest, info_of(format).channels[c]);
          });
      const std::string what = fmt::format("the sample at ({}, {})", x, y);
      for (std::size_t c = 0; c < 4; ++c)
        trial.expect_result(Probed::floats, 4 * i + c, what, samples[i][c], wanted[c].value, wanted[c].error);
    }
  }
}

// With no filter. Floats are exact, a missing alpha is 1, and sRGB is within what the references assume.
void loads_every_value(Trial& trial, Format format) {
  const Image image = every_value(format);
  const auto centre = [](std::uint32_t texel, std::uint32_t texels) {
    return static_cast<float>((texel + 0.5) / texels);
  };
  std::vector<Coordinate> centres;
  for (std::uint32_t y = 0; y < image.height(); ++y) {
    for (std::uint32_t x = 0; x < image.width(); ++x)
      centres.push_back({centre(x, image.width()), centre(y, image.height())});
  }
  const std::vector<Rgba> samples = filtered(trial.gpu(), image, format, gpu::Sampling::fetched, centres);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (std::size_t c = 0; c < 4; ++c) {
      const Channel channel = info_of(format).channels[c];
      if (channel.encoding == Encoding::unorm) continue;  // probe/copy has all that the passes need of it
      const reference::Bounded wanted = reference::load(image.texels()[i][c], channel);
      trial.expect_result(Probed::floats, 4 * i + c, "a loaded value", samples[i][c], wanted.value,
                          wanted.error);
    }
  }
}

}  // namespace

Cases filter_probes(Format format) {
  Cases cases;
  for (const gpu::Sampling sampling : {gpu::Sampling::clamped, gpu::Sampling::repeating}) {
    const std::string prefix = fmt::format("filter/{}/{}/", to_string(format),
                                           sampling == gpu::Sampling::clamped ? "clamped" : "repeating");
    cases.push_back(
        {prefix + "weights", [=](Trial& trial) { weights_keep_their_bits(trial, format, sampling); }});
    cases.push_back({prefix + "as-the-bounds-assume",
                     [=](Trial& trial) { filters_as_the_bounds_assume(trial, format, sampling); }});
  }
  if (const Channel colour = info_of(format).channels[0]; colour.encoding != Encoding::unorm) {
    cases.push_back({"load/" + to_string(format) + (colour == srgb_channel ? "/as-the-bounds-assume" : ""),
                     [=](Trial& trial) { loads_every_value(trial, format); }});
  }
  return cases;
}

}  // namespace rainbench::conformance
