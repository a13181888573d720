#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "conformance/claims/claim.h"
#include "conformance/dice.h"
#include "kernels/particles/particles.h"

namespace rainbench::conformance {
namespace {

constexpr double default_sight = 20;
constexpr double millimetre = 0.001;  // what positions are promised to, at the default sight
constexpr std::uint32_t walk_count = 400;

struct View {
  Vec3 camera;
  Output positions;  // from the camera

  [[nodiscard]] Vec3 at(std::uint32_t slot, std::uint32_t particle) const {
    return {positions.at(slot, particle, 0), positions.at(slot, particle, 1),
            positions.at(slot, particle, 2)};
  }
};

// The largest distance along an axis on which regions follow the camera.
double box_distance(const Vec3& p, std::uint32_t regions) {
  return std::max({std::abs(p[0]), regions == 8 ? std::abs(p[1]) : 0, std::abs(p[2])});
}

// Strides of up to a quarter of the sight, across many regions' centres, with a leap now and then.
std::vector<View> walk(const Kernel& kernel, std::uint32_t regions) {
  Dice dice("camera path", kernel.trial.session().options.seed);
  std::vector<View> views;
  Vec3 camera{-3, 1.7, 17};
  Vec3 heading{1, -1, 1};
  for (int step = 1; step <= 48; ++step) {
    views.push_back(
        {camera, kernel.output(fmt::format("count={} regions={} time=3 camera={},{},{}", walk_count, regions,
                                           camera[0], camera[1], camera[2]))});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axis == 1 && regions == 4) continue;
      if (step % 16 == 0) {
        camera[axis] = dice.between(-999000, 999000);
        heading[axis] = dice.chance(0.5) ? 1 : -1;
      }
      camera[axis] += heading[axis] * dice.between(0.1, 0.25) * default_sight;
    }
  }
  return views;
}

// Every particle has a copy in the box of sight, and those copies fill all of its corners.
void no_gap_within_sight(const Kernel& kernel, std::uint32_t regions) {
  for (const View& view : walk(kernel, regions)) {
    std::vector<double> in_corner(regions);
    double farthest = 0;
    for (std::uint32_t particle = 0; particle < walk_count; ++particle) {
      Vec3 nearest = view.at(0, particle);
      for (std::uint32_t slot = 1; slot < regions; ++slot) {
        const Vec3 copy = view.at(slot, particle);
        if (box_distance(copy, regions) < box_distance(nearest, regions)) nearest = copy;
      }
      farthest = std::max(farthest, box_distance(nearest, regions));
      ++in_corner[((nearest[0] > 0 ? 1 : 0) + (nearest[2] > 0 ? 2 : 0) + (nearest[1] > 0 ? 4 : 0)) % regions];
    }
    kernel.trial.expect_near("how far beyond the sight a nearest copy lies",
                             std::max(farthest - default_sight, 0.0), 0, millimetre);
    const double even = static_cast<double>(walk_count) / regions;
    for (const double count : in_corner) {
      kernel.trial.expect_between("the number of particles in a corner of the sight", count,
                                  even - 6 * std::sqrt(even), even + 6 * std::sqrt(even));
    }
  }
}

// A slot jumps somewhere along a stride, so at both ends its particles are no nearer than sight less stride.
void no_slot_moves_in_sight(const Kernel& kernel, std::uint32_t regions) {
  const std::vector<View> views = walk(kernel, regions);
  int jumps = 0;
  for (std::size_t step = 1; step < views.size(); ++step) {
    const View& from = views[step - 1];
    const View& to = views[step];
    const Vec3 stride{to.camera[0] - from.camera[0], to.camera[1] - from.camera[1],
                      to.camera[2] - from.camera[2]};
    const double surely_in_sight = default_sight - box_distance(stride, regions) - millimetre;
    if (surely_in_sight < 0) continue;
    double most_moved = 0;
    for (std::uint32_t index = 0; index < regions * walk_count; ++index) {
      const Vec3 before = from.at(index % regions, index / regions);
      const Vec3 after = to.at(index % regions, index / regions);
      const double moved = box_distance({after[0] + stride[0] - before[0], after[1] + stride[1] - before[1],
                                         after[2] + stride[2] - before[2]},
                                        8);
      if (std::min(box_distance(before, regions), box_distance(after, regions)) < surely_in_sight) {
        most_moved = std::max(most_moved, moved);
      }
      jumps += moved > default_sight ? 1 : 0;
    }
    kernel.trial.expect_near("how far a particle in sight moved with the camera", most_moved, 0,
                             2 * millimetre);
  }
  kernel.trial.expect(jumps > 0, "no slot ever followed the camera");
}

void time_never_stalls(Trial& trial, const Kernel& kernel) {
  constexpr double frame = 1.0 / 60;
  for (const double time : {3600.0, 604800.0, 8640000.0}) {
    const auto at = [&](double when) { return kernel.output(fmt::format("count=100 time={}", when)); };
    const Output before = at(time);
    const Output after = at(time + frame);
    for (std::uint32_t particle = 0; particle < before.size.height; ++particle) {
      const double fall = std::remainder(before.at(0, particle, 1) - after.at(0, particle, 1), 20.0);
      trial.expect_near(fmt::format("the fall in a frame at {} s", time), fall, 9 * frame, 2 * millimetre);
    }
  }
}

// As a game would, it changes the wind in every frame. Without `blown`, each change would move a drop by
// kilometres.
void gust_moves_drops_by_their_speed(Trial& trial, const Kernel& kernel) {
  constexpr double frame = 1.0 / 60;
  constexpr Vec3 region{2 * default_sight, ParticleParams{}.ceiling, 2 * default_sight};
  for (ParticleParams params : {ParticleParams{}, snow_params()}) {
    const bool snow = params.kind == Precipitation::snow;
    const auto positions = [&] {
      const auto text = [](const Vec3& v) { return fmt::format("{},{},{}", v[0], v[1], v[2]); };
      return kernel.output(fmt::format("count=100 kind={} time={} velocity={} blown={}",
                                       snow ? "snow" : "rain", params.time, text(params.velocity),
                                       text(params.blown)));
    };
    params.time = 1e6;
    Output before = positions();
    for (int step = 1; step <= 24; ++step) {
      const Vec3 wind = params.velocity;
      const double gust = std::sin(step / 4.0);
      params.time += frame;
      params = kernels::with_wind(params, {1.5 + 12 * gust, -9 + 2 * gust, 0.5 - 7 * gust});
      const Output after = positions();
      for (std::uint32_t index = 0; index < 3 * before.size.height; ++index) {
        const std::uint32_t particle = index / 3, axis = index % 3;
        const double moved =
            std::remainder(after.at(0, particle, axis) - before.at(0, particle, axis), region[axis]);
        const double slant = snow || axis == 1 ? 1 : 2;
        const double slack = (snow && axis != 1 ? params.turbulence * frame : 0) + 2 * millimetre;
        const double least = wind[axis] * frame, most = slant * least;
        trial.expect_near("how far a drop moved in a frame", moved, (least + most) / 2,
                          std::abs(most - least) / 2 + slack);
      }
      before = after;
    }
  }
}

}  // namespace

Claims region_claims() {
  Claims claims{{"positions", "time-never-stalls", time_never_stalls},
                {"positions", "a-gust-moves-drops-by-their-speed", gust_moves_drops_by_their_speed}};
  for (const std::uint32_t regions : {4, 8}) {
    claims.push_back({"positions", fmt::format("no-gap-within-sight-of-{}-regions-on-a-random-path", regions),
                      [=](Trial&, const Kernel& kernel) { no_gap_within_sight(kernel, regions); }});
    claims.push_back({"positions", fmt::format("no-slot-of-{}-moves-in-sight-on-a-random-path", regions),
                      [=](Trial&, const Kernel& kernel) { no_slot_moves_in_sight(kernel, regions); }});
  }
  return claims;
}

}  // namespace rainbench::conformance
