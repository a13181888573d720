#include "reference/params/settings.h"

#include <array>
#include <cmath>
#include <span>

#include "support/lists.h"

namespace rainbench {
namespace {

Field seed_field(std::uint32_t& seed) { return {"seed", &seed, 0, UINT32_MAX, "seed of the hash"}; }
Field time_field(double& time) { return {"time", &time, -1e7, 1e7, "seconds"}; }
Field colour_field(Vec3& colour) { return {"colour", &colour, 0, 16, "linear red, green and blue"}; }

auto entries(LensParams& params) {
  return std::to_array<Field>({
      {"wetness", &params.wetness, 0, 1, "how wet the glasses are"},
      {"edge", &params.edge, 0.002, 0.016, "half width of a drop's soft edge, in frame heights"},
      {"reach", &params.reach, 0, 0.5, "how far a drop displaces its sample, in frame heights"},
      {"opacity", &params.opacity, 0, 1, "how much a drop covers what is behind it"},
      seed_field(params.seed),
  });
}

auto entries(SplashParams& params) {
  return std::to_array<Field>({
      {"age", &params.age, 0, 3600, "seconds since the hit"},
      {"duration", &params.duration, 0.01, 3600, "seconds until it has faded"},
      {"strength", &params.strength, 0, 2, "of the refraction, in frame heights"},
      {"tiling", &params.tiling, 0.0625, 16, "normal maps a frame height"},
      {"flow", &params.flow, -4, 4, "frame heights a second, down"},
      {"fps", &params.fps, 0, 240, "flip-book pages a second"},
      {"shading", &params.shading, 0, 1, "of the droplets"},
      {"vignette", &params.vignette, 0, 1, "of the red edges"},
      {"burst", &params.burst, 0, 256, "particles thrown from the impact"},
      {"impact", &params.impact, 0, 1, "where the hit lands, as shares of width and height"},
      seed_field(params.seed),
  });
}

auto entries(ParticleParams& params) {
  return std::to_array<Field>({
      {"velocity", &params.velocity, -1000, 1000, "metres a second; x is right, y up, z forward"},
      {"turbulence", &params.turbulence, 0, 10, "how far snow drifts sideways, in metres; rain ignores it"},
      {"radius", &params.radius, 0, 0.1, "of a particle, in metres"},
      {"length", &params.length, 0, 0.5, "of a streak, in metres"},
      {"opacity", &params.opacity, 0, 16, "density that one particle adds"},
      colour_field(params.colour),
      {"count", &params.count, 0, max_particles, "particles in a region"},
      {"regions", &params.regions, 4, 8, "4 lie on the ground; 8 also follow the camera up and down", true},
      {"sight", &params.sight, 2, 500, "how far particles are seen, in metres"},
      {"ceiling", &params.ceiling, 1, 1000, "height that particles fall from with 4 regions, in metres"},
      time_field(params.time),
      {"camera", &params.camera, -1e6, 1e6, "position in metres"},
      {"yaw", &params.yaw, -360, 360, "degrees; right is positive"},
      {"pitch", &params.pitch, -90, 90, "degrees; up is positive"},
      {"fov", &params.fov, 10, 150, "vertical field of view, in degrees"},
      seed_field(params.seed),
      {"roll", &params.roll, -360, 360, "degrees; the camera's top leans right"},
      {"shift", &params.shift, -1, 1, "of the view's centre, right and down, as shares of width and height"},
      {"stretch", &params.stretch, 0.25, 4,
       "how much wider than tall a square in front of the camera is drawn"},
      {"mirrored", &params.mirrored, 0, 1, "whether right and left are swapped, as in a right-handed world"},
      {"blown", &params.blown, -1e11, 1e11, "metres that earlier winds add to time * velocity"},
      {"shelter_corner", &params.shelter_corner, -2e6, 2e6,
       "x and z of the shelter's first corner, in metres"},
      {"shelter_size", &params.shelter_size, 0.1, 1e5, "what the shelter spans along x and z, in metres"},
  });
}

auto entries(SheetsParams& params) {
  return std::to_array<Field>({time_field(params.time), colour_field(params.colour)});
}

Fields to_fields(std::span<const Field> entries) { return {entries.begin(), entries.end()}; }

template <class Params>
bool clamp_members(Params& params) {
  bool moved = false;
  for (const Field& entry : entries(params)) moved = entry.clamp() || moved;
  return moved;
}

template <class Params>
Params clamped(Params params) {
  clamp_members(params);
  return params;
}

// The fields are made only to name what is wrong.
template <class Params>
Params checked(Params params) {
  if (Params copy = params; clamp_members(copy)) check_ranges(fields(params));
  return params;
}

}  // namespace

Fields fields(BlurParams& params) { return {{"level", &params.level, 4, 16, "which copy is written", true}}; }

Fields fields(LensParams& params) { return to_fields(entries(params)); }

Fields fields(Exposure& exposure) {
  return {
      {"pitch", &exposure.pitch, -90, 90, "degrees; up is positive"},
      {"outdoors", &exposure.outdoors, 0, 1, "whether the player is outdoors"},
      {"umbrella", &exposure.umbrella, 0, 1, "whether the umbrella is up"},
      {"rain", &exposure.rain, 0, 1, "how hard it rains"},
  };
}

Fields fields(WetnessParams& params) {
  Fields list = fields(params.initial);
  extend(list, {{"start", &params.start, 0, 1, "wetness at time 0"},
                {"wet_seconds", &params.wet_seconds, 0.01, 3600, "from dry to fully wet, looking ahead"},
                {"dry_seconds", &params.dry_seconds, 0.01, 3600, "from fully wet to dry"},
                {"rate", &params.rate, 1, 1000, "steps a second"},
                {"seconds", &params.seconds, 0, 3600, "how long to simulate"},
                {"players", &params.players, 1, 1U << 24, "all but the first follow seeded timelines"},
                {"every", &params.every, 1, 3600000, "steps between the values that are written"},
                seed_field(params.seed)});
  return list;
}

Fields fields(SplashParams& params) { return to_fields(entries(params)); }

Fields fields(ParticleParams& params) { return to_fields(entries(params)); }

Fields position_fields(ParticleParams& params) {
  Fields list = fields(params);
  list.insert(list.begin(), {"kind", &params.kind, 0, 1, "whose motion and defaults"});
  return list;
}

Fields fields(SheetsParams& params) { return to_fields(entries(params)); }

Fields fields(EmitterParams& params) {
  Fields list = fields(params.rain);
  std::erase_if(list, [](const Field& field) {
    return field.name == "regions" || field.name == "blown" || field.name.starts_with("shelter_");
  });
  list.push_back({"camera_velocity", &params.camera_velocity, -1000, 1000, "metres a second"});
  return list;
}

Fields fields(FrameParams& params) {
  Fields list;
  for (const auto& [stage, own] :
       {std::pair("rain.", fields(params.rain)), std::pair("splash.", fields(params.splash)),
        std::pair("lens.", fields(params.lens))}) {
    for (const Field& field : own) list.emplace_back(field).stage = stage;
  }
  return list;
}

LensParams check_ranges(LensParams params) { return checked(params); }
SplashParams check_ranges(SplashParams params) { return checked(params); }
ParticleParams check_ranges(ParticleParams params) { return checked(params); }
SheetsParams check_ranges(SheetsParams params) { return checked(params); }

LensParams within_ranges(LensParams params) { return clamped(params); }
SplashParams within_ranges(SplashParams params) { return clamped(params); }
SheetsParams within_ranges(SheetsParams params) { return clamped(params); }

ParticleParams within_ranges(ParticleParams params) {
  for (double* angle : {&params.yaw, &params.roll}) *angle = std::fmod(*angle, 360);
  return clamped(params);
}

FrameParams within_ranges(const FrameParams& params) {
  return {within_ranges(params.rain), within_ranges(params.splash), within_ranges(params.lens)};
}

}  // namespace rainbench
