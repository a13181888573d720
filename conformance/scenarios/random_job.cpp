#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "conformance/inputs.h"
#include "conformance/scenarios/scenario.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

// The parameters that multiply the cost of a job, and the most that a random one gives them.
std::optional<double> cost_cap(const std::string& name) {
  static const std::map<std::string, double> caps{
      {"count", 6000}, {"players", 70}, {"seconds", 30}, {"every", 50}};
  const auto found = caps.find(split(name, '.').back());
  return found == caps.end() ? std::nullopt : std::optional(found->second);
}

double draw_number(const Parameter& parameter, double usual, Dice& dice) {
  if (const auto cap = cost_cap(parameter.name))
    return dice.between(parameter.min, std::min(parameter.max, *cap));
  if (dice.chance(0.15)) return dice.chance(0.5) ? parameter.min : parameter.max;
  return draw_around(parameter, usual, dice);
}

constexpr Drawing cheaply{0.7, draw_number};

std::string draw_value(const Parameter& parameter, const Drawing& drawing, Dice& dice) {
  if (parameter.kind == ParameterKind::flag) return dice.chance(0.5) ? "true" : "false";
  if (!parameter.choices.empty()) return parameter.choices[dice.below(parameter.choices.size())];
  std::vector<std::string> components = split(parameter.value, ',');
  for (std::string& component : components) {
    const double number = drawing.number(parameter, parse_number(component, parameter.name), dice);
    component = parameter.kind == ParameterKind::whole ? fmt::format("{:.0f}", number)
                                                       : fmt::format("{:.9g}", number);
  }
  return join(components, ",");
}

// Any one of these takes the streak shaders for an engine's view, so most jobs leave them all alone.
bool needs_engine_view(const Parameter& parameter) {
  static const std::set<std::string> names{"roll", "shift", "stretch", "mirrored"};
  return names.contains(split(parameter.name, '.').back());
}

Extent draw_size(std::uint32_t longest, Dice& dice) {
  return {1 + dice.below(longest), 1 + dice.below(longest)};
}

// Ranges alone do not say all: the emitter's rain must fall, for one.
bool accepted(const Pass& pass, const Job& job) {
  try {
    pass.workload(job.settings, job.frame ? job.frame->size() : Extent{}, job.format);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

bool shows_something(const Pass& pass, const Job& job) {
  if (!pass.writes_image() || pass.name == copy_pass().name) return true;
  const RowSample few{.at_most = 8};
  const Output first_stage = values_of(pass.reference(job, {.sample = few}).front());
  const Output untouched = to_output("", *job.frame, pass.chained ? RowSample{} : few);
  return first_stage.values != untouched.values;
}

}  // namespace

double draw_around(const Parameter& parameter, double usual, Dice& dice) {
  const double width = parameter.max - parameter.min;
  const double decades = std::max(0.0, std::log10(width / (usual == 0 ? 1 : std::abs(usual))));
  const double reach = std::pow(10, -decades * dice.unit());
  return usual + (dice.between(parameter.min, parameter.max) - usual) * reach;
}

Settings draw_settings(const Pass& pass, Dice& dice, const Drawing& drawing, bool of_engine_view) {
  Settings settings;
  for (const Parameter& parameter : pass.parameters({})) {
    if (needs_engine_view(parameter) != of_engine_view) continue;
    if (cost_cap(parameter.name) || dice.chance(drawing.chance))
      settings[parameter.name] = draw_value(parameter, drawing, dice);
  }
  return settings;
}

double value_of(std::string_view name, const std::vector<Parameter>& parameters) {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return parse_number(found == parameters.end() ? "" : found->value, name);
}

Job random_job(const Pass& pass, Format format, Dice& dice, std::optional<InputsRead> inputs) {
  const InputsRead reads = inputs.value_or(pass.reads);
  Job job{.format = format};
  if (reads.frame) job.frame = noise_frame(draw_size(260, dice), format, dice);
  if (reads.depth && dice.chance(0.7)) job.depth = noise_depth(job.frame->size(), 30, dice);
  if (reads.pages) {
    const Extent size = draw_size(48, dice);
    job.pages = noise_pages(size, 1 + dice.below(5), dice);
  }
  if (reads.streaks) job.streaks = noise_streaks(draw_size(48, dice), dice);
  if (reads.timeline) job.timeline = random_timeline(dice.below(20), 30, dice);

  for (int blanks = 0; blanks < 10;) {
    job.settings = draw_settings(pass, dice, cheaply);
    if (!accepted(pass, job)) continue;
    if (shows_something(pass, job)) break;
    ++blanks;
  }
  if (reads.depth && dice.chance(0.3)) {
    job.settings.merge(draw_settings(pass, dice, cheaply, true));
    // Not d24, which a device may lack.
    job.depth_buffer = {dice.chance(0.5) ? DepthFormat::d32 : DepthFormat::d16, dice.chance(0.5),
                        std::pow(10, dice.between(-2, 0)),
                        dice.chance(0.3) ? INFINITY : dice.between(10, 5000)};
  }
  return job;
}

}  // namespace rainbench::conformance
