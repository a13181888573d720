#include "conformance/soak/soak.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "support/error.h"
#include "support/text.h"

namespace rainbench::conformance {
namespace {

class Shrinker {
 public:
  Shrinker(Recipe recipe, const std::function<bool(const Recipe&)>& fails)
      : best_(std::move(recipe)), fails_(&fails), tried_{to_string(best_)} {}

  [[nodiscard]] const Recipe& best() const { return best_; }

  // The costly things go first, since that makes the other tries cheap.
  void round() {
    lower(best_.size.height, 1, [](Recipe& recipe, std::uint32_t height) { recipe.size.height = height; });
    lower(best_.size.width, 1, [](Recipe& recipe, std::uint32_t width) { recipe.size.width = width; });
    const std::vector<Parameter> parameters = best_.pass->parameters(best_.settings);
    for (const Parameter& parameter : parameters) {
      if (!counts_items(parameter)) continue;
      lower(static_cast<std::uint32_t>(parse_number(parameter.value, parameter.name)), 0,
            [&](Recipe& recipe, std::uint32_t count) {
              recipe.settings[parameter.name] = std::to_string(count);
            });
    }
    lower(best_.timeline_entries, 0,
          [](Recipe& recipe, std::uint32_t count) { recipe.timeline_entries = count; });
    drop_words();
    for (const Parameter& parameter : parameters) {
      if (parameter.kind == ParameterKind::real && best_.settings.contains(parameter.name))
        round_off(parameter.name);
    }
  }

 private:
  bool attempt(const std::function<void(Recipe&)>& change) {
    Recipe candidate = best_;
    try {
      change(candidate);
      workload_of(candidate);
    } catch (const InputError&) {
      return false;
    }
    if (!tried_.insert(to_string(candidate)).second || !(*fails_)(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  // By halving the gap to a number that does not fail, until that gap is small.
  void lower(std::uint32_t failing, std::uint32_t least,
             const std::function<void(Recipe&, std::uint32_t)>& set) {
    const auto fails_with = [&](std::uint32_t number) {
      return attempt([&](Recipe& recipe) { set(recipe, number); });
    };
    if (failing <= least || fails_with(least)) return;
    for (std::uint32_t passing = least; failing - passing > std::max(failing / 32, 1U);) {
      const std::uint32_t middle = passing + (failing - passing) / 2;
      (fails_with(middle) ? failing : passing) = middle;
    }
  }

  void drop_words() {
    std::set<std::string> counts;  // their defaults are larger
    for (const Parameter& parameter : best_.pass->parameters({})) {
      if (counts_items(parameter)) counts.insert(parameter.name);
    }
    for (const std::string& word : split(to_string(best_), ' ')) {
      if (word == best_.kernel() || counts.contains(word.substr(0, word.find('=')))) continue;
      attempt([&](Recipe& recipe) {
        std::vector<std::string> words = split(to_string(recipe), ' ');
        std::erase(words, word);
        recipe = parse_recipe(join(words, " "));
      });
    }
  }

  void round_off(const std::string& name) {
    for (const int digits : {1, 3}) {
      std::vector<std::string> components = split(best_.settings.at(name), ',');
      for (std::string& component : components)
        component = fmt::format(
            "{}", parse_number(fmt::format("{:.{}g}", parse_number(component, name), digits), name));
      if (attempt([&](Recipe& recipe) { recipe.settings[name] = join(components, ","); })) return;
    }
  }

  Recipe best_;
  const std::function<bool(const Recipe&)>* fails_;
  std::set<std::string> tried_;
};

}  // namespace

Recipe shrink(Recipe recipe, const std::function<bool(const Recipe&)>& fails) {
  Shrinker shrinker(std::move(recipe), fails);
  for (std::string before; before != to_string(shrinker.best());) {
    before = to_string(shrinker.best());
    shrinker.round();
  }
  return shrinker.best();
}

}  // namespace rainbench::conformance
