#pragma once

#include <fmt/core.h>

#include "conformance/scenarios/scenario.h"
#include "support/text.h"

// Ways to put a job on a boundary.
namespace rainbench::conformance {

inline Scenario large(const std::string& label, const std::string& settings, Extent size,
                      Content content = Content::noise) {
  return {.label = label, .settings = settings, .size = size, .content = content, .large = true};
}

// A frame for each parameter at small values, which a shortcut might take for none.
inline Scenario near_zero(const std::string& base, const char* names, Extent size) {
  Scenario scenario{.label = "near-zero", .settings = base, .size = size};
  for (const std::string& name : split(names, ' ')) {
    for (const double value : {0.04, 0.003})
      scenario.later.push_back(fmt::format("{} {}={}", base, name, value));
  }
  return scenario;
}

// A frame for each number, up or down.
inline Scenario counting(const std::string& label, const std::string& base, const char* name, int first,
                         int last, Extent size) {
  const auto with = [&](int number) { return fmt::format("{} {}={}", base, name, number); };
  Scenario scenario{label, with(first), size, Content::open};
  for (int number = first; number != last;)
    scenario.later.push_back(with(first < last ? ++number : --number));
  return scenario;
}

// Of rain, snow and the emitter.
Scenarios streak_boundaries(std::string_view pass);

}  // namespace rainbench::conformance
