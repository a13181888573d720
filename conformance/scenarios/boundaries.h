#pragma once

#include <fmt/core.h>

#include "conformance/scenarios/scenario.h"
#include "support/text.h"

// Ways to put a job on a boundary.
namespace rainbench::conformance {

inline const std::string mostly_in_view = "sight=4 ceiling=2 camera=0,-0.7,0 pitch=90 fov=150 radius=0.1";

// Where loops are this short, a bin of more streaks counts as crowded, and its frame is scattered. Labels
// keep the words "strokes" and "spilled" for that, since stored baselines know the cases by them.
template <std::uint32_t Longest>
void crowded_beyond(gpu::DeviceLimits& limits) {
  limits.loop_iterations = 12 * Longest;
}

// A painter then has no full-size sums to fall back on. These jobs' loops are short on any driver.
inline void unlimited_loops(gpu::DeviceLimits& limits) { limits.loop_iterations.reset(); }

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
