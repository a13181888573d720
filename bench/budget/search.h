#pragma once

#include <functional>
#include <optional>

#include "reports/results/median.h"
#include "reports/results/results.h"

// The search for the largest value that fits a budget. It knows nothing of rows or devices.
namespace rainbench::bench {

struct SearchRange {
  double lowest = 0;
  double highest = 0;
  bool whole = false;
};

// A fresh measurement is a whole one, and shares nothing with those before it.
enum class Take { searching, fresh };

// None for a value that could not be measured, or whose output was wrong.
using CostOf = std::function<std::optional<reports::Estimate>(double value, Take)>;

struct SearchResult {
  reports::FitOutcome outcome = reports::FitOutcome::nothing;
  std::optional<double> value;  // the answer, or else the nearest miss if anything was measured
  std::optional<double> above;  // the nearest value above the answer that does not fit
  bool rises = true;
};

// A value fits if the upper end of its interval does. The answer lies within 2 % of a value that leaves less
// than 1 % of the budget spare, and has fitted again in a fresh measurement. After that, a fresh
// measurement has found no room at `above`.
SearchResult search(const SearchRange& range, double budget, const CostOf& cost_of);

}  // namespace rainbench::bench
