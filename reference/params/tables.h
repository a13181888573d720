#pragma once

#include <string>
#include <variant>
#include <vector>

#include "reference/params/effects.h"
#include "reference/params/settings.h"

namespace rainbench {

// A parameter's name and range, tied to its member of one struct.
struct Field {
  std::string name;
  std::variant<double*, std::uint32_t*, bool*, Vec2*, Vec3*, Precipitation*> member;
  double min = 0;
  double max = 0;
  std::string help;
  bool ends_only = false;  // the value is `min` or `max`
};
using Fields = std::vector<Field>;

Fields fields(BlurParams& params);
Fields fields(LensParams& params);
Fields fields(Exposure& exposure);
Fields fields(WetnessParams& params);
Fields fields(SplashParams& params);
Fields fields(ParticleParams& params);
Fields fields(SheetsParams& params);
Fields fields(EmitterParams& params);
Fields fields(FrameParams& params);

// `kind` and the rest, so that one set of settings serves a draw and its positions.
Fields position_fields(ParticleParams& params);

// Writes the settings to their members. Throws InputError for an unknown name or a bad value.
void apply_settings(const Fields& fields, const Settings& settings);

// Throws InputError for a member that is out of range.
void check_ranges(const Fields& fields);

std::vector<Parameter> describe(const Fields& fields);

template <class Params>
Params with_settings(Params params, const Settings& settings) {
  apply_settings(fields(params), settings);
  return params;
}

template <class Params>
Params check_ranges(Params params) {
  check_ranges(fields(params));
  return params;
}

// For the parameters that change with each frame, these allocate nothing unless they throw.
LensParams check_ranges(LensParams params);
SplashParams check_ranges(SplashParams params);
ParticleParams check_ranges(ParticleParams params);
SheetsParams check_ranges(SheetsParams params);

// The nearest parameters that check_ranges() accepts. Yaw and roll wrap, and NaN becomes the least value.
LensParams within_ranges(LensParams params);
SplashParams within_ranges(SplashParams params);
ParticleParams within_ranges(ParticleParams params);
SheetsParams within_ranges(SheetsParams params);
FrameParams within_ranges(const FrameParams& params);

}  // namespace rainbench
