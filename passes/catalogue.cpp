#include "passes/catalogue.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace rainbench {

namespace {

std::vector<Pass>& catalogue() {
  static std::vector<Pass> passes = [] {
    std::vector<Pass> ours{blur_pass(), lens_pass(), wetness_pass(), splash_pass(),  positions_pass(),
                           rain_pass(), snow_pass(), sheets_pass(),  emitter_pass(), frame_pass()};
    // The user's passes point to ours, which must therefore never move.
    ours.reserve(ours.size() + most_own_passes);
    return ours;
  }();
  return passes;
}

}  // namespace

const std::vector<Pass>& all_passes() { return catalogue(); }

std::vector<std::string> all_variants() {
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) {
    for (const std::string& name : pass.variants()) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

bool is_one_of_ours(std::string_view name) {
  // Rows and cases that belong to no pass start with these.
  constexpr std::array others{"copy",     "read",       "write",    "atomics",
                              "dispatch", "arithmetic", "sampling", "probe"};
  return std::ranges::count(others, name) > 0 || std::ranges::any_of(catalogue(), [&](const Pass& pass) {
           return !pass.is_own && pass.name == to_lower(name);
         });
}

void set_own_passes(std::vector<Pass> passes) {
  if (passes.size() > most_own_passes)
    throw InputError(fmt::format("the limit is {} passes of your own", most_own_passes));
  std::erase_if(catalogue(), [](const Pass& pass) { return pass.is_own; });
  for (Pass& pass : passes) {
    const auto alike = [&](const Pass& other) { return to_lower(other.name) == to_lower(pass.name); };
    if (is_one_of_ours(pass.name) || std::ranges::any_of(catalogue(), alike))
      throw InputError(fmt::format(
          "name: '{}' is taken, by one of rainbench's passes or by an earlier --pass", pass.name));
    catalogue().push_back(std::move(pass));
  }
}

const Pass& find_pass(std::string_view name) { return find_named(all_passes(), "pass", name, &Pass::name); }

}  // namespace rainbench
