#include "kernels/splash/splash.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "kernels/common/dispatch.h"
#include "kernels/copy/copy.h"
#include "reference/params/tables.h"
#include "support/error.h"

namespace rainbench::kernels {
namespace {

struct SplashPush {
  Extent size;
  Float2 impact;
  Float2 per_half_size;
  float maps_per_pixel;
  float scroll;
  float turn;
  float strength;
  float shading;
  float vignette;
  float age;
  float burst_light;
  std::uint32_t burst;
  std::uint32_t seed;
  Walk walk;
};

}  // namespace

Splash::Splash(gpu::Recorder& setup, std::span<const PageTexels> pages, Extent page_size, Variant variant,
               Format format)
    : variant_(variant), format_(format) {
  const auto fits = [&](PageTexels page) { return !page.empty() && page.size() == page_size.pixels(); };
  if (pages.empty() || pages.size() > max_pages || !std::ranges::all_of(pages, fits)) {
    throw InputError(fmt::format("the splash needs 1 to {} normal pages of one size", max_pages));
  }
  std::array<std::uint16_t, 256> tilt{}, slope{};  // as splash.glsl describes
  for (int code = 0; code < 256; ++code) {
    tilt[code] = half_of_512ths(2 * (255 - code));
    slope[code] = half_of_512ths(2 * code - 255);
  }
  std::vector<std::array<std::uint16_t, 2>> tilts(page_size.pixels());
  std::vector<std::array<std::uint16_t, 4>> slopes(page_size.pixels());
  for (std::size_t index = 0; index < pages.size(); ++index) {
    const PageTexels page = pages[index], next_page = pages[(index + 1) % pages.size()];
    for (std::size_t texel = 0; texel < tilts.size(); ++texel) {
      const auto& now = page[texel];
      const auto& next = next_page[texel];
      tilts[texel] = {tilt[now[2]], tilt[next[2]]};
      slopes[texel] = {slope[now[0]], slope[now[1]], slope[next[0]], slope[next[1]]};
    }
    pairs_->push_back({{setup, page_size, VK_FORMAT_R16G16_SFLOAT, gpu::Access::read_only},
                       {setup, page_size, VK_FORMAT_R16G16B16A16_SFLOAT, gpu::Access::read_only}});
    setup.upload(pairs_->back().tilts, std::as_bytes(std::span(tilts)));
    setup.upload(pairs_->back().slopes, std::as_bytes(std::span(slopes)));
  }
}

void Splash::compile(gpu::Device& device, Format format, Variant variant) {
  if (variant == Variant::plain) {
    device.pipeline("splash_plain", gpu::Path::general, format);
    return;
  }
  compile_copies(device, format);
  for (const bool inset : {false, true}) {
    device.pipeline("splash_tuned", gpu::path_of(false, inset), format);
    device.pipeline("splash_blur", gpu::path_of(false, inset) | texel_path(format), format);
  }
}

void Splash::record(gpu::Recorder& recorder, const Frames& frames, const SplashParams& params) const {
  check_ranges(params);
  check_two_images(frames);
  if (variant_ == Variant::tuned && changes_nothing(params))
    return record_fastest_copy(recorder, frames, format_);
  draw(recorder, frames, params, Walk::forwards, nullptr);
}

void Splash::draw(gpu::Recorder& recorder, const Frames& frames, const SplashParams& params, Walk walk,
                  const Blur* blur) const {
  const std::string_view alone = variant_ == Variant::plain ? "splash_plain" : "splash_tuned";
  const std::string_view shader = blur != nullptr ? "splash_blur" : alone;
  const Extent size =
      frame_size(frames, variant_, blur != nullptr ? std::optional(blur->size()) : std::nullopt);
  const double alive = std::max(1 - params.age / params.duration, 0.0);
  const double burst_light = std::max(1 - params.age / 0.5, 0.0) * alive;
  const double pages_turned = params.age * params.fps;
  const PagePair& pair = pairs_->at(static_cast<std::size_t>(pages_turned) % pairs_->size());
  const SplashPush push{
      .size = size,
      .impact{narrow(params.impact[0] * size.width), narrow(params.impact[1] * size.height)},
      .per_half_size{narrow(2.0 / size.width), narrow(2.0 / size.height)},
      .maps_per_pixel = narrow(params.tiling / size.height),
      .scroll = narrow(fraction(params.flow * params.age * params.tiling)),
      .turn = narrow(fraction(pages_turned)),
      .strength = narrow(params.strength * alive),
      .shading = narrow(params.shading * alive),
      .vignette = narrow(params.vignette * alive),
      .age = narrow(params.age),
      .burst_light = narrow(burst_light),
      .burst = burst_light > 0 ? params.burst : 0,
      .seed = params.seed,
      .walk = walk};
  const gpu::Path path = gpu::path_of(false, size != frames.input.size) |
                         (blur != nullptr ? texel_path(blur->format()) : gpu::Path::general);
  recorder.dispatch(pipeline_for(recorder, shader, frames.output, path),
                    {gpu::sampled(frames.input), gpu::sampled(pair.tilts.view(), gpu::Sampling::repeating),
                     gpu::sampled(pair.slopes.view(), gpu::Sampling::repeating), gpu::storage(frames.output),
                     blur != nullptr ? gpu::storage(blur->quarter().view()) : gpu::Binding{},
                     blur != nullptr ? gpu::storage(blur->sixteenth().view()) : gpu::Binding{}},
                    push, gpu::each_pixel(size));
}

}  // namespace rainbench::kernels
