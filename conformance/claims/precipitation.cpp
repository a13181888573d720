#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "conformance/claims/blobs.h"
#include "conformance/claims/claim.h"
#include "reference/shelter.h"

namespace rainbench::conformance {
namespace {

constexpr Rgba night_sky{0, 0, 0, 1};

// Of the change in time with the slope up the image: positive when the picture moves down.
double downward_correlation(const Plane& before, const Plane& after) {
  double product = 0;
  double changes = 0;
  double slopes = 0;
  for (std::uint32_t y = 1; y + 1 < before.height(); ++y) {
    for (std::uint32_t x = 0; x < before.width(); ++x) {
      const double change = after.at(x, y) - before.at(x, y);
      const double slope =
          before.at(x, y - 1) + after.at(x, y - 1) - before.at(x, y + 1) - after.at(x, y + 1);
      product += change * slope;
      changes += change * change;
      slopes += slope * slope;
    }
  }
  return product / std::sqrt(changes * slopes);
}

// Also where a 32-bit time could no longer tell two frames apart.
void keeps_falling(Trial& trial, const Kernel& kernel) {
  Job job = plain_backdrop({96, 96}, night_sky);
  job.streaks = noisy_inputs({1, 1}, Format::rgba16f).streaks;
  const std::string slow_and_near = settings_text(settings_for(
      kernel.pass, parse_settings("count=1500 sight=6 ceiling=8 radius=0.08 velocity=0,-2,0 turbulence=0")));
  for (const double time : {0.0, 3600.0, 604800.0, 8640000.0}) {
    const auto at = [&](double when) {
      return channel_of(kernel.render(fmt::format("{} time={}", slow_and_near, when), job), 0);
    };
    const double correlation = downward_correlation(at(time), at(time + 1.0 / 60));
    trial.expect_near(fmt::format("the correlation with a fall at {} s", time), correlation, 1, 0.7);
  }
}

// Draws few particles as dots, so that hardly any two touch, and counts the dots.
reports::Curve in_view_by_speed(const Kernel& kernel, const std::string& label) {
  constexpr double time = 10;
  const Job job = plain_backdrop({480, 270}, night_sky);
  reports::Curve curve{"in_view", label, {0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100}};
  for (const double speed : curve.x) {
    const Settings settings = parse_settings(
        fmt::format("count=4096 length=0 opacity=16 time={} camera=0,1.7,{} camera_velocity=0,0,{}", time,
                    speed * time, speed));
    const Image image = kernel.render(settings_text(settings_for(kernel.pass, settings)), job);
    curve.y.push_back(static_cast<double>(find_blobs(channel_of(image, 0), 0).size()));
  }
  kernel.trial.expect_between("the number in view at rest", curve.y.front(), 200, 500);
  kernel.trial.note("count=4096");
  offer_curve(kernel, curve);
  return curve;
}

void regions_keep_up(Trial& trial, const Kernel& kernel) {
  const reports::Curve curve = in_view_by_speed(kernel, "regions");
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    // Four standard deviations of the difference between two counts.
    trial.expect_near(fmt::format("the number in view at {} m/s", curve.x[i]), curve.y[i], curve.y.front(),
                      4 * std::sqrt(2 * curve.y.front()));
  }
}

void emitter_is_outrun(Trial& trial, const Kernel& kernel) {
  const reports::Curve curve = in_view_by_speed(kernel, "emitter");
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    const std::string what = fmt::format("the share left in view at {} m/s", curve.x[i]);
    const double share = curve.y[i] / curve.y.front();
    if (curve.x[i] == 5) trial.expect_between(what, share, 0.2, 0.7);
    if (curve.x[i] >= 10) trial.expect_near(what, share, 0, 0.15);
  }
}

// A sum of 65536 is 2^32 steps of 2^-16. One that wraps shows only if it lands below about 7, so a faint
// draw measures the fullest pixel's sum, to about 1 part in 2000, and the opacity then walks it past that
// point.
void sums_never_wrap(Trial& trial, const Kernel& kernel) {
  const auto let_through = [&](double opacity) {
    const std::string settings = fmt::format(
        "count=3000000 sight=2 ceiling=1 camera=0,0.5,0 fov=10 radius=0.1 length=0.5 colour=0,0,0 opacity={}",
        opacity);
    const Plane light = channel_of(kernel.render(settings, plain_backdrop({4, 4}, {1, 1, 1, 1})), 0);
    return std::ranges::minmax(light.texels());
  };
  constexpr double faint = 0x1p-10;
  const double sum_per_opacity = -std::log(let_through(faint).min) / faint;
  for (int past = -42; past <= 42; past += 7) {
    const double opacity = (65536 + past) / sum_per_opacity;
    if (std::isnan(opacity) || opacity <= 0 || opacity > 16)
      return trial.fail("no opacity brings this rain's sum to 65536");
    trial.expect_near("the most light let through", let_through(opacity).max, 0, 0x1p-11);
  }
}

// The camera stands in a room of 6 x 7 m under a roof at 3 m, and drops are dots. The depth ends a texel
// inside the walls and just below the roof, so only what is in the room can show, but for the window in the
// far wall.
void room_stays_dry(Trial& trial, const Kernel& kernel) {
  constexpr Extent size{160, 90};
  constexpr double texel = 0.25, focal = size.height / 2.0 * std::numbers::sqrt3;
  const auto lit_pixels = [&](bool roofed, bool window) {
    Job job = plain_backdrop(size, night_sky);
    job.depth = std::make_shared<Plane>(painted(size, [&](std::uint32_t x, std::uint32_t y) {
      const double aside = std::abs(x + 0.5 - size.width / 2.0) / focal,
                   up = (size.height / 2.0 - y - 0.5) / focal;
      if (window && aside < 0.3 && std::abs(up) < 0.2) return INFINITY;
      return static_cast<float>(std::min({5 - texel, (3 - texel) / aside, up > 0 ? 1.2 / up : 5}));
    }));
    job.shelter = std::make_shared<Plane>(painted({64, 64}, [&](std::uint32_t column, std::uint32_t row) {
      const double x = (column + 0.5) * texel - 8, z = (row + 0.5) * texel - 8;
      return roofed && std::abs(x) < 3 && z > -2 && z < 5 ? 3 : open_sky;
    }));
    const Plane red = channel_of(kernel.render("count=20000 sight=8 ceiling=6 length=0 radius=0.004 "
                                               "opacity=16 time=1e6 shelter_corner=-8,-8 shelter_size=16,16",
                                               job),
                                 0);
    return static_cast<double>(std::ranges::count_if(red.texels(), [](float value) { return value != 0; }));
  };
  trial.expect_near("the pixels that drops light in the closed room", lit_pixels(true, false), 0, 0);
  trial.expect_between("those that they light through its window", lit_pixels(true, true), 100, HUGE_VAL);
  trial.expect_between("those that they light in it without its roof", lit_pixels(false, false), 100,
                       HUGE_VAL);
}

}  // namespace

Claims precipitation_claims() {
  Claims claims{{"rain", "keeps-up-with-any-camera-speed", regions_keep_up},
                {"emitter", "is-outrun-by-a-fast-camera", emitter_is_outrun},
                {"rain", "sums-never-wrap", sums_never_wrap, Suite::full, true}};
  for (const char* pass : {"rain", "snow"}) claims.push_back({pass, "a-room-stays-dry", room_stays_dry});
  for (const char* pass : {"rain", "snow", "sheets", "emitter"}) {
    claims.push_back({pass, "keeps-falling-for-100-days", keeps_falling});
  }
  return claims;
}

}  // namespace rainbench::conformance
