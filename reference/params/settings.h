#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reference/params/tables.h"

namespace rainbench {

// Parameters by name, as a user writes them: {"wetness", "0.5"}, {"camera", "0,1.7,0"}, {"umbrella", "true"}.
// A name that is absent keeps its default.
using Settings = std::map<std::string, std::string, std::less<>>;

enum class ParameterKind { real, whole, flag, choice };

struct Parameter {
  std::string name;
  std::string help;
  ParameterKind kind = ParameterKind::real;
  std::size_t components = 1;
  double min = 0;  // of each component of a real or whole number
  double max = 0;
  std::vector<std::string> choices;
  std::string value;  // in the form that Settings takes
};

// Splits "name=value" and stores it. Throws InputError.
void assign(Settings& settings, std::string_view assignment);

// "0 to 1", "true or false", "4 or 8".
std::string range_text(const Parameter& parameter);

// A parameter's name and range, tied to its member of one struct. It owns no memory, since a game checks its
// parameters in each frame.
struct Field {
  std::string_view name;
  std::variant<double*, std::uint32_t*, bool*, Vec2*, Vec3*, Precipitation*> member;
  double min = 0;
  double max = 0;
  std::string_view help;
  bool ends_only = false;  // the value is `min` or `max`
  std::string_view stage;  // "rain." in a chain

  [[nodiscard]] std::string full_name() const { return std::string(stage).append(name); }
  // Brings the member into range, and tells whether it had to.
  [[nodiscard]] bool clamp() const;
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

}  // namespace rainbench
