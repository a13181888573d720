#include "cli/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/console.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {

Exit exit_for_quiet(const reports::Verdict& verdict) {
  if (!verdict.passed()) print_progress(reports::verdict_line(verdict));
  return exit_for(verdict);
}

std::uint32_t parse_whole(std::string_view text, std::string_view what, std::uint32_t min,
                          std::uint32_t max) {
  const double value = parse_number(text, what);
  if (value != std::floor(value) || value < min || value > max) {
    throw InputError(fmt::format("{}: '{}' is not a whole number from {} to {}", what, text, min, max));
  }
  return static_cast<std::uint32_t>(value);
}

std::vector<FlagGroup> without(std::vector<FlagGroup> groups, const std::vector<std::string>& flags) {
  for (FlagGroup& group : groups)
    std::erase_if(group.flags, [&](const Flag& flag) { return std::ranges::count(flags, flag.name) > 0; });
  return groups;
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  const std::vector<std::string> given = all(flag);
  return given.empty() ? std::nullopt : std::optional(given.front());
}

std::vector<std::string> Arguments::all(std::string_view flag) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> Arguments::list(std::string_view flag) const {
  std::vector<std::string> pieces;
  for (const std::string& value : all(flag)) {
    for (std::string& piece : split(value, ',')) pieces.push_back(std::move(piece));
  }
  return pieces;
}

std::optional<double> Arguments::number(std::string_view flag, double min, double max) const {
  const auto given = text(flag);
  if (!given) return std::nullopt;
  const double value = parse_number(*given, flag);
  if (value < min || value > max) {
    throw InputError(fmt::format("{}: {} is outside the range {} to {}", flag, *given, min, max));
  }
  return value;
}

std::optional<std::uint32_t> Arguments::whole(std::string_view flag, std::uint32_t min,
                                              std::uint32_t max) const {
  const auto given = text(flag);
  return given ? std::optional(parse_whole(*given, flag, min, max)) : std::nullopt;
}

std::string Arguments::choice(std::string_view flag, const std::vector<std::string>& choices) const {
  std::string given = text(flag).value_or(choices.front());
  if (std::ranges::find(choices, given) == choices.end()) throw_unknown(flag, given, choices);
  return given;
}

Arguments Arguments::with(const std::string& flag, std::vector<std::string> values) const {
  Arguments changed = *this;
  changed.values_[flag] = std::move(values);
  return changed;
}

std::vector<std::string> Arguments::words(const std::vector<FlagGroup>& groups) const {
  std::vector<std::string> result;
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) {
      if (has(flag.name) && all(flag.name).empty()) result.push_back(flag.name);
      for (const std::string& value : all(flag.name)) result.insert(result.end(), {flag.name, value});
    }
  }
  return result;
}

}  // namespace rainbench::cli
