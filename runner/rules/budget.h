#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"
#include "runner/rules/pattern.h"

namespace rainbench {

struct BudgetRule {
  std::string text;  // as the user wrote it
  Pattern rows;
  double microseconds = 0;
};

// "0.5ms", in ns, us, µs, ms or s, or "3%" of a frame. Gives microseconds. Throws InputError that starts with
// `what`.
double parse_budget_time(std::string_view text, const std::string& what, const reports::Context& context);

// "REGEX=TIME". Throws InputError.
BudgetRule parse_budget(const std::string& text, const reports::Context& context = {});

std::optional<double> tightest_budget(const std::vector<BudgetRule>& rules, const std::string& name);

// Holds the upper end of each row's interval to the tightest rule that matches it.
// A ceiling that was measured only for the sake of `selected` rows has no budget.
void apply_budgets(const std::vector<BudgetRule>& rules, const std::vector<std::string>& selected,
                   reports::Results& results);

}  // namespace rainbench
