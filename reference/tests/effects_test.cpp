#include <algorithm>
#include <cmath>

#include "reference/answers.h"
#include "reference/numerics/hash.h"
#include "support/tests/property.h"

// What follows from the effects' definitions for any input, with no kernel to compare with.
namespace rainbench::reference {
namespace {

std::uint32_t any_count(int low, int high) { return static_cast<std::uint32_t>(any_whole(low, high)); }

struct AnyScene {
  Format format = any_whole(0, 1) == 0 ? Format::rgba16f : Format::rgba8;
  Image frame{{any_count(1, 40), any_count(1, 40)}};
  FlipBook pages{NormalPage({any_count(1, 9), any_count(1, 9)})};
  std::uint32_t seed = any_count(0, 1 << 30);

  AnyScene() {
    std::uint32_t i = 0;
    for (Rgba& texel : frame.texels()) {
      for (float& value : texel)
        value = quantise(static_cast<float>(unit(hash(i++, seed, 0, 0).x)), info_of(format).channels[0]);
    }
    for (Rgba8& texel : pages.front().texels()) {
      for (std::uint8_t& code : texel) code = static_cast<std::uint8_t>(hash(i++, seed, 0, 0).x >> 24);
    }
  }

  [[nodiscard]] Canvas canvas() const { return {frame, format}; }
};

ParticleParams any_weather() {
  ParticleParams params = any_whole(0, 1) == 0 ? ParticleParams{} : snow_params();
  params.velocity = {any_real(-20, 20), any_real(-20, 20), any_real(-20, 20)};
  params.count = any_count(1, 200);
  params.regions = 4 * any_count(1, 2);
  params.radius = any_real(0, 0.1);
  params.sight = any_real(2, 6);
  params.ceiling = any_real(1, 6);
  params.time = any_real(-1e7, 1e7);
  params.camera = {any_real(-1e5, 1e5), any_real(0, 3), any_real(-1e5, 1e5)};
  params.yaw = any_real(-360, 360);
  params.pitch = any_real(-90, 90);
  return params;
}

using Effect = std::function<Expected(const Canvas&)>;

Effect any_effect(const AnyScene& scene) {
  const LensParams glasses{any_real(0, 1), any_real(0.002, 0.016), any_real(0, 0.5), any_real(0, 1),
                           scene.seed};
  const SplashParams hit{.age = any_real(0, 1), .strength = any_real(0, 2), .flow = any_real(-4, 4)};
  const std::vector<Effect> effects{
      [glasses](const Canvas& canvas) { return lens(canvas, glasses); },
      [hit, &scene](const Canvas& canvas) { return splash(canvas, scene.pages, hit); },
      [weather = any_weather()](const Canvas& canvas) { return particles(canvas, {}, weather); }};
  return effects.at(any_count(0, 2));
}

// But for half-float denormals, which a device may flush.
bool is_exactly(const Expected& expected, const Image& frame) {
  return to_image(values_of(expected)) == frame && std::ranges::all_of(expected.values, [](Allowed allowed) {
           return allowed.bound == 0 || (std::abs(allowed.value) < 0x1p-14F && allowed.bound < 0x1p-14F);
         });
}

TEST(Effects, ChangeNothingWhenIdle) {
  expect_property([] {
    const AnyScene scene;
    ParticleParams weather = any_weather();
    weather.count = 0;
    const double duration = any_real(0.01, 100);
    RC_ASSERT(is_exactly(lens(scene.canvas(), {.wetness = 0, .seed = scene.seed}), scene.frame));
    RC_ASSERT(is_exactly(particles(scene.canvas(), {}, weather), scene.frame));
    RC_ASSERT(
        is_exactly(splash(scene.canvas(), scene.pages, {duration + any_real(0, 9), duration}), scene.frame));
  });
}

TEST(Effects, GiveASampleOfRowsTheValuesOfTheWhole) {
  expect_property([] {
    const AnyScene scene;
    const Effect effect = any_effect(scene);
    const Expected whole = effect(scene.canvas());
    const Expected some = effect({scene.frame, scene.format, {}, {any_count(2, 9), scene.seed}});
    for (std::size_t i = 0; i < some.values.size(); ++i) {
      const Allowed wanted =
          whole.values.at(some.rows[i / some.row_length()] * some.row_length() + i % some.row_length());
      RC_ASSERT(some.values[i].value == wanted.value && some.values[i].bound == wanted.bound);
    }
  });
}

TEST(Effects, KeepAlphaAndAllowACoarserFilterNoLess) {
  expect_property([] {
    const AnyScene scene;
    const Effect effect = any_effect(scene);
    const Expected fine = effect(scene.canvas());
    const Expected coarse = effect({scene.frame, scene.format, {.subtexel_bits = 4}});
    for (std::size_t i = 0; i < fine.values.size(); ++i) {
      RC_ASSERT(std::isfinite(fine.values[i].value) && coarse.values[i].bound >= fine.values[i].bound);
      if (i % 4 == 3) RC_ASSERT(fine.values[i].value == scene.frame.texels()[i / 4][3]);
    }
  });
}

TEST(Effects, BlurKeepsTheMeanOfWholeBoxes) {
  expect_property([] {
    const AnyScene scene;
    Image frame({16 * any_count(1, 3), 16 * any_count(1, 3)});
    double mean = 0;
    for (std::size_t i = 0; i < frame.texels().size(); ++i) {
      frame.texels()[i] = scene.frame.texels()[i % scene.frame.texels().size()];
      mean += frame.texels()[i][0] / static_cast<double>(frame.texels().size());
    }
    for (const Expected& copy : blur({frame, scene.format})) {
      double sum = 0;
      for (std::size_t i = 0; i < copy.values.size(); i += 4) sum += copy.values[i].value;
      RC_ASSERT(std::abs(sum / static_cast<double>(copy.size.pixels()) - mean) < float_ulp);
    }
  });
}

TEST(Effects, RainLooksTheSameFromTheNextRegion) {
  expect_property([] {
    const AnyScene scene;
    ParticleParams weather = any_weather();
    const Expected here = particles(scene.canvas(), {}, weather);
    weather.camera[0] += any_whole(-999, 999) * 2 * weather.sight;
    weather.camera[2] += any_whole(-999, 999) * 2 * weather.sight;
    const Expected there = particles(scene.canvas(), {}, weather);
    for (std::size_t i = 0; i < here.values.size(); ++i)
      RC_ASSERT(std::abs(here.values[i].value - there.values[i].value) < 1e-5);
  });
}

TEST(Effects, WetnessRisesOnlyWhenExposedAndFasterLookingUp) {
  expect_property([] {
    const Exposure lower{any_real(-90, 90), any_whole(0, 3) > 0, any_whole(0, 1) == 0, any_real(0.01, 1)};
    Exposure higher = lower;
    higher.pitch = any_real(lower.pitch, 90);
    const double before = static_cast<float>(any_real(0.01, 0.99));
    const auto rate = static_cast<std::uint32_t>(any_whole(1, 1000));
    const auto one_step = [&](const Exposure& exposure) -> double {
      // From so fast a wetting, no step is lost in a float.
      const WetnessParams params{exposure, before, 0.01, 8, rate, 1.0 / rate};
      return wetness(params, {}).values.at(1).value;
    };
    const double after = one_step(lower);
    RC_ASSERT(after >= 0 && after <= 1);
    RC_ASSERT((after > before) == (lower.outdoors && (!lower.umbrella || lower.pitch > 35)));
    RC_ASSERT(one_step(higher) >= after);
  });
}

}  // namespace
}  // namespace rainbench::reference
