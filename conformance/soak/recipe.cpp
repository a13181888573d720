#include "conformance/soak/recipe.h"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <vector>

#include "conformance/case.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

// A word of a recipe that is no parameter of its pass.
struct Ingredient {
  std::string key;
  std::function<std::string(const Recipe&)> write;
  std::function<void(Recipe&, const std::string&)> read;
};

Ingredient whole(const std::string& key, std::uint32_t Recipe::* member, std::uint32_t min,
                 std::uint32_t max) {
  return {
      key, [=](const Recipe& recipe) { return std::to_string(recipe.*member); },
      [=](Recipe& recipe, const std::string& text) { recipe.*member = parse_whole(text, key, min, max); }};
}

Ingredient extent(const std::string& key, std::optional<Extent> Recipe::* member) {
  return {key,
          [=](const Recipe& recipe) { return recipe.*member ? rainbench::to_string(*(recipe.*member)) : ""; },
          [=](Recipe& recipe, const std::string& text) { recipe.*member = parse_extent(text); }};
}

std::string write_depth_buffer(const Recipe& recipe) {
  const std::optional<DepthBuffer>& buffer = recipe.depth_buffer;
  return buffer ? fmt::format("{},{},{}", buffer->name(), buffer->near_metres, buffer->far_metres) : "";
}

void read_depth_buffer(Recipe& recipe, const std::string& text) {
  const std::vector<std::string> parts = split(text, ',');
  if (parts.size() != 3) throw InputError(fmt::format("@depth-buffer: '{}' is not FORMAT,NEAR,FAR", text));
  DepthBuffer buffer = find_named(all_depth_buffers(), "depth format", parts[0], &DepthBuffer::name);
  buffer.near_metres = parse_number(parts[1], "the near plane");
  buffer.far_metres = parts[2] == "inf" ? HUGE_VAL : parse_number(parts[2], "the far plane");
  if (buffer.near_metres <= 0 || buffer.far_metres <= buffer.near_metres)
    throw InputError(fmt::format("@depth-buffer: '{}' needs 0 < NEAR < FAR", text));
  recipe.depth_buffer = buffer;
}

const std::vector<Ingredient>& ingredients() {
  static const std::vector<std::string> limit_names{"own", "small-buffers", "short-loops", "few-registers"};
  static const std::vector<Ingredient> all{
      {"@size", [](const Recipe& recipe) { return rainbench::to_string(recipe.size); },
       [](Recipe& recipe, const std::string& text) { recipe.size = parse_extent(text); }},
      {"@format", [](const Recipe& recipe) { return rainbench::to_string(recipe.format); },
       [](Recipe& recipe, const std::string& text) { recipe.format = parse_format(text); }},
      {"@frame", [](const Recipe& recipe) { return std::string(name_of(recipe.content)); },
       [](Recipe& recipe, const std::string& text) {
         recipe.content = find_named(made_contents, "@frame", text, name_of);
       }},
      whole("@noise", &Recipe::noise, 0, UINT32_MAX),
      whole("@depth", &Recipe::depth_metres, 0, 1000),
      {"@depth-buffer", write_depth_buffer, read_depth_buffer},
      extent("@texture", &Recipe::texture),
      whole("@pages", &Recipe::pages, 1, max_pages),
      whole("@timeline", &Recipe::timeline_entries, 0, max_timeline_entries),
      extent("@shelter", &Recipe::shelter),
      extent("@margin", &Recipe::margin),
      whole("@frames", &Recipe::frames, 1, 100),
      {"@limits",
       [](const Recipe& recipe) { return limit_names.at(static_cast<std::size_t>(recipe.limits)); },
       [](Recipe& recipe, const std::string& text) {
         recipe.limits = static_cast<Limits>(&find_named(limit_names, "@limits", text) - limit_names.data());
       }}};
  return all;
}

}  // namespace

std::string to_string(const Recipe& recipe) {
  std::vector<std::string> words{recipe.kernel()};
  for (const Ingredient& ingredient : ingredients()) {
    if (const std::string value = ingredient.write(recipe); value != ingredient.write({}))
      words.push_back(fmt::format("{}={}", ingredient.key, value));
  }
  if (!recipe.settings.empty()) words.push_back(settings_text(recipe.settings));
  return join(words, " ");
}

Recipe parse_recipe(std::string_view text) {
  text = trim(text);
  const std::string_view kernel = text.substr(0, text.find(' '));
  const std::vector<std::string> names = split(kernel, '/');
  if (names.size() != 2)
    throw InputError(
        fmt::format("a job starts with PASS/VARIANT, as in lens/tuned, and not with '{}'", kernel));
  Recipe recipe{.pass = &find_pass(names[0]), .variant = names[1]};
  find_named(recipe.pass->implementations, "variant", recipe.variant, &Implementation::name);
  for (const auto& [name, value] : parse_settings(text.substr(kernel.size()))) {
    if (name.starts_with('@')) {
      find_named(ingredients(), "word", name, &Ingredient::key).read(recipe, value);
    } else {
      recipe.settings[name] = value;
    }
  }
  if (recipe.margin && (!recipe.pass->writes_image() || recipe.pass->is_own))
    throw InputError(
        fmt::format("@margin: {} cannot draw in the corner of larger images", recipe.pass->name));
  if (recipe.shelter && !recipe.pass->reads.shelter)
    throw InputError(fmt::format("@shelter: {} reads none", recipe.pass->name));
  workload_of(recipe);
  return recipe;
}

Workload workload_of(const Recipe& recipe) {
  recipe.pass->parameters(recipe.settings);
  return recipe.pass->workload(recipe.settings, recipe.size, recipe.format);
}

}  // namespace rainbench::conformance
