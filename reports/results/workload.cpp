#include "reports/results/workload.h"

#include <fmt/core.h>

#include <algorithm>

namespace rainbench::reports {

bool have_same_inputs(const BenchmarkRow& one, const BenchmarkRow& other) {
  if (one.input_hash == other.input_hash) return true;
  // A user's pass stands beside ours only within a run, and may read more of that run's files.
  if ((one.variant == "own") != (other.variant == "own")) return one.conditions == other.conditions;
  return !one.offered_hash.empty() && one.offered_hash == other.offered_hash;
}

std::vector<std::string> unequal_parameters(const BenchmarkRow& row, const BenchmarkRow& other) {
  std::vector<std::string> names;
  for (const auto& [name, value] : row.parameters) {
    const auto theirs = other.parameters.find(name);
    if (theirs != other.parameters.end() && theirs->second != value) names.push_back(name);
  }
  return names;
}

std::string workload_difference(const BenchmarkRow& base, const BenchmarkRow& next) {
  const auto value = [](const BenchmarkRow& row, const std::string& name) {
    return row.parameters.contains(name) ? row.parameters.at(name) : "unset";
  };
  for (const BenchmarkRow* row : {&base, &next}) {
    for (const auto& [name, unused] : row->parameters) {
      // A parameter that one build lacks changes nothing while it has its default.
      const bool added = base.parameters.contains(name) != next.parameters.contains(name);
      if (added && row->non_default && std::ranges::count(*row->non_default, name) == 0) continue;
      if (value(base, name) == value(next, name)) continue;
      return fmt::format("parameter {} is {} and {}", name, value(base, name), value(next, name));
    }
  }
  if (!have_same_inputs(base, next))
    return fmt::format("the inputs differ (hashes {} and {})", base.input_hash, next.input_hash);
  return {};
}

}  // namespace rainbench::reports
