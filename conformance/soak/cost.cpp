#include "conformance/soak/soak.h"

#include "conformance/scenarios/scenario.h"
#include "kernels/streaks/geometry.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

std::string without_stage(const std::string& name) { return split(name, '.').back(); }

double cost_of_a_streak(const Recipe& single) {
  const ParticleParams params =
      single.pass->particles ? single.pass->particles(single.settings) : ParticleParams{};
  // Under a loop limit, the plain kernel takes each particle once for each part of the largest streak.
  const double loop_limit = single.limits == Limits::short_loops ? 4096 : 65535;
  const double parts = static_cast<double>(kernels::largest_box(params, single.size).pixels()) / loop_limit;
  return params.regions / 4.0 * (1 + parts / 4) + kernels::particle_pixels(params, single.size) / 8;
}

}  // namespace

bool counts_items(const Parameter& parameter) {
  const std::string name = without_stage(parameter.name);
  return parameter.kind == ParameterKind::whole && (name == "count" || name == "players" || name == "burst");
}

double cost_of_an_item(const Recipe& single, const Parameter& parameter) {
  const std::string name = without_stage(parameter.name);
  if (name == "burst") return static_cast<double>(single.size.pixels()) / 64;
  if (single.pass->writes_image()) return cost_of_a_streak(single);
  const double values = static_cast<double>(workload_of(single).bytes_written) / sizeof(float);
  if (name == "count") return values / 4;
  const std::vector<Parameter> all = single.pass->parameters(single.settings);
  return 4 + values / 4 + value_of("rate", all) * value_of("seconds", all) / 16;
}

}  // namespace rainbench::conformance
