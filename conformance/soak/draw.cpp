#include "conformance/soak/soak.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "conformance/scenarios/scenario.h"
#include "reference/params/formats.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

template <class Choices>
auto one_of(const Choices& choices, Dice& dice) {
  return choices[dice.below(choices.size())];
}

// Each order of magnitude is as likely as the next.
double of_any_magnitude(double low, double high, Dice& dice) {
  return low * std::pow(high / low, dice.unit());
}

// Tiles, groups and packed fields end at powers of two.
double beside_a_power_of_two(double number, Dice& dice) {
  return std::bit_floor(static_cast<std::uint32_t>(number)) + static_cast<double>(dice.below(3)) - 1;
}

std::uint32_t draw_whole(std::uint32_t low, std::uint32_t high, Dice& dice) {
  if (dice.chance(0.1)) return dice.chance(0.5) ? low : high;
  double number = of_any_magnitude(low, high + 1.0, dice);
  if (dice.chance(0.25)) number = beside_a_power_of_two(number, dice);
  return static_cast<std::uint32_t>(std::clamp<double>(number, low, high));
}

Extent draw_frame_size(Dice& dice) {
  constexpr std::array real_sizes{Extent{1280, 720},  Extent{1280, 800},  Extent{1920, 1080},
                                  Extent{1920, 1080}, Extent{1080, 2400}, Extent{2560, 1440}};
  const double kind = dice.unit();
  if (kind < 0.002) return {3840, 2160};
  if (kind < 0.02) return one_of(real_sizes, dice);
  if (kind < 0.07) return {1 + dice.below(1280), 1 + dice.below(1280)};
  if (kind < 0.2) {
    const Extent strip{draw_whole(256, max_side, dice), draw_whole(1, 40, dice)};
    return dice.chance(0.5) ? strip : Extent{strip.height, strip.width};
  }
  if (kind < 0.5) return {draw_whole(1, 320, dice), draw_whole(1, 320, dice)};
  return {1 + dice.below(256), 1 + dice.below(256)};
}

double draw_over_range(const Parameter& parameter, double usual, Dice& dice) {
  const double min = parameter.min, max = parameter.max;
  if (parameter.kind == ParameterKind::whole && !parameter.name.ends_with("seed")) {
    if (dice.chance(0.03)) return min;
    const auto most = static_cast<std::uint32_t>(max);
    const std::uint32_t number = draw_whole(1, most, dice);
    // A few items seldom show, and what is too many is cut down later.
    return counts_items(parameter) ? std::max(number, draw_whole(1, most, dice)) : number;
  }
  const double kind = dice.unit();
  if (kind < 0.15) return dice.chance(0.5) ? min : max;
  if (kind < 0.2) {
    const double inward = (max - min) * of_any_magnitude(1e-6, 0.1, dice);
    return dice.chance(0.5) ? min + inward : max - inward;
  }
  if (kind < 0.25) return std::clamp(0.0, min, max);
  if (kind < 0.45) {
    const double small =
        (usual == 0 ? 1 : std::abs(usual)) * of_any_magnitude(dice.chance(0.2) ? 1e-9 : 1e-3, 1, dice);
    return min < 0 ? std::clamp(dice.chance(0.5) ? small : -small, min, max) : std::min(min + small, max);
  }
  return kind < 0.6 ? dice.between(min, max) : draw_around(parameter, usual, dice);
}

void draw_depth(Recipe& recipe, Dice& dice) {
  if (dice.chance(0.6)) recipe.depth_metres = draw_whole(4, 100, dice);
  if (recipe.depth_metres == 0 || recipe.pass->is_own || !dice.chance(0.3)) return;
  DepthBuffer buffer = one_of(all_depth_buffers(), dice);
  buffer.near_metres = one_of(std::array{0.01, 0.1, 0.3, 1.5}, dice);
  buffer.far_metres = one_of(std::array{5.0, 100.0, 1000.0, 1e5, HUGE_VAL}, dice);
  recipe.depth_buffer = buffer;
}

void draw_frame(Recipe& recipe, const SuiteOptions& options, Dice& dice) {
  recipe.size = options.sizes.empty() ? draw_frame_size(dice) : one_of(options.sizes, dice);
  if (!options.formats.empty()) {
    recipe.format = one_of(options.formats, dice);
  } else if (dice.chance(0.6)) {
    recipe.format = one_of(all_formats(), dice);
  }
  if (dice.chance(0.3)) recipe.content = one_of(made_contents, dice);
  if (recipe.content == Content::extreme && !takes_extreme_frames(*recipe.pass))
    recipe.content = Content::noise;
}

void draw_inputs(Recipe& recipe, const SuiteOptions& options, Dice& dice) {
  const Pass& pass = *recipe.pass;
  recipe.noise = dice.below(1000);
  if (pass.reads.frame) draw_frame(recipe, options, dice);
  if (pass.reads.depth) draw_depth(recipe, dice);
  if ((pass.reads.pages || pass.reads.streaks) && dice.chance(0.6)) {
    recipe.texture = {draw_whole(1, 70, dice), draw_whole(1, 70, dice)};
    if (pass.reads.pages) recipe.pages = draw_whole(1, max_pages, dice);
  }
  if (pass.reads.timeline && dice.chance(0.8))
    recipe.timeline_entries = draw_whole(1, max_timeline_entries, dice);

  if (!pass.is_own && dice.chance(0.12)) recipe.limits = Limits::few_registers;

  // The rarer ways to run a kernel cost more, so they go to small frames.
  constexpr std::size_t small_pixels = 1U << 16;
  if (pass.is_own || recipe.size.pixels() > small_pixels) return;
  if (pass.reads.frame && std::max(recipe.size.width, recipe.size.height) < 2048 && dice.chance(0.12)) {
    recipe.margin = {draw_whole(1, 300, dice), draw_whole(1, 300, dice)};
  } else if (dice.chance(0.25)) {
    recipe.frames = 2;
  }
  if ((pass.reads.depth || !pass.reads.frame) && dice.chance(0.15))
    recipe.limits = dice.chance(0.5) ? Limits::small_buffers : Limits::short_loops;
}

// A job that may cost ten times as much is ten times as rare, so each magnitude gets its share of the time.
double draw_allowance(const Recipe& recipe, Dice& dice) {
  constexpr double usual = 1U << 15, most_times = 256;
  const bool splits = recipe.limits == Limits::small_buffers || recipe.limits == Limits::short_loops;
  const double times = splits ? 1 : 1 / std::max(dice.unit(), 1 / most_times);
  return usual * times + static_cast<double>(recipe.size.pixels());
}

// A map that was placed at random would hardly ever be in sight.
void draw_shelter(Recipe& recipe, const Settings& users, Dice& dice) {
  recipe.shelter = {draw_whole(1, 300, dice), draw_whole(1, 300, dice)};
  const ParticleParams params = recipe.pass->particles(recipe.settings);
  const Vec2 size{params.sight * of_any_magnitude(0.5, 20, dice),
                  params.sight * of_any_magnitude(0.5, 20, dice)};
  const Vec2 corner{params.camera[0] - dice.unit() * size[0], params.camera[2] - dice.unit() * size[1]};
  const Settings placed{{"shelter_corner", fmt::format("{:.2f},{:.2f}", corner[0], corner[1])},
                        {"shelter_size", fmt::format("{:.2f},{:.2f}", size[0], size[1])}};
  for (const auto& [name, value] : settings_for(*recipe.pass, placed)) {
    if (!users.contains(name)) recipe.settings[name] = value;
  }
}

void cut_down(Recipe& recipe, const Settings& users, double allowance, Dice& dice) {
  for (const Parameter& parameter : recipe.pass->parameters(recipe.settings)) {
    if (!counts_items(parameter) || users.contains(parameter.name)) continue;
    Recipe single = recipe;
    single.settings[parameter.name] = std::to_string(1);
    const double most = std::max(allowance / cost_of_an_item(single, parameter), 1.0);
    if (parse_number(parameter.value, parameter.name) <= most) continue;
    const double count = dice.chance(0.25) ? beside_a_power_of_two(most, dice) : most * dice.between(0.5, 1);
    recipe.settings[parameter.name] = std::to_string(static_cast<std::uint32_t>(std::max(count, 1.0)));
  }
}

}  // namespace

Recipe draw_recipe(const Pass& pass, const SuiteOptions& options, Dice& dice) {
  Recipe recipe{.pass = &pass, .variant = pass.usual()};
  draw_inputs(recipe, options, dice);
  const double allowance = draw_allowance(recipe, dice);
  const Settings users = settings_for(pass, options.settings);
  // The parameters that a user's pass adds have no ranges.
  const Pass* model = pass.is_own ? pass.implements : &pass;
  constexpr int most_tries = 100;
  for (int tries = 1;; ++tries) {
    // Where all parameters are far out at once, there is seldom anything to see.
    const Drawing drawing{one_of(std::array{0.15, 0.3, 0.6}, dice), draw_over_range};
    recipe.settings = users;
    if (model != nullptr) {
      recipe.settings.merge(draw_settings(*model, dice, drawing));
      if (pass.reads.depth && dice.chance(0.25))
        recipe.settings.merge(draw_settings(*model, dice, {0.6, draw_over_range}, true));
    }
    try {
      if (model != nullptr) cut_down(recipe, users, allowance, dice);
      workload_of(recipe);
      if (pass.reads.shelter && dice.chance(0.25)) draw_shelter(recipe, users, dice);
      return recipe;
    } catch (const InputError&) {
      if (tries == most_tries) throw;
    }
  }
}

}  // namespace rainbench::conformance
