#include "runner/rules/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/results/selection.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench {

std::optional<double> tightest_budget(const std::vector<BudgetRule>& rules, const std::string& name) {
  std::optional<double> limit;
  for (const BudgetRule& rule : rules) {
    if (rule.rows.matches(name) && (!limit || rule.microseconds < *limit)) limit = rule.microseconds;
  }
  return limit;
}

double parse_budget_time(std::string_view text, const std::string& what, const reports::Context& context) {
  const std::array<std::pair<std::string_view, double>, 7> units{{{"ns", 1e-3},
                                                                  {"us", 1},
                                                                  {"\u00b5s", 1},
                                                                  {"\u03bcs", 1},
                                                                  {"ms", 1e3},
                                                                  {"s", 1e6},
                                                                  {"%", reports::frame_time(context) / 100}}};
  const std::string time = to_lower(trim(text));
  for (const auto& [unit, scale] : units) {
    if (!time.ends_with(unit)) continue;
    const double microseconds = scale * parse_number(time.substr(0, time.size() - unit.size()), what);
    if (microseconds <= 0 || !std::isfinite(microseconds))
      throw InputError(what + ": the time must be finite and above 0");
    return microseconds;
  }
  throw InputError(what + ": the time needs a unit: ns, us, ms or s, or % of a frame");
}

BudgetRule parse_budget(const std::string& text, const reports::Context& context) {
  const std::string what = fmt::format("--budget '{}'", text);
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos)
    throw InputError(what + " is not of the form REGEX=TIME, as in 'frame/tuned=0.5ms'");
  const double microseconds = parse_budget_time(std::string_view(text).substr(equals + 1), what, context);
  return {text, Pattern(std::string(trim(std::string_view(text).substr(0, equals))), what), microseconds};
}

void apply_budgets(const std::vector<BudgetRule>& rules, const std::vector<std::string>& selected,
                   reports::Results& results) {
  for (reports::BenchmarkRow& row : results.benchmarks) {
    const std::optional<double> limit = tightest_budget(rules, row.name);
    if (limit && std::ranges::count(selected, row.name) > 0)
      row.budget = {*limit, row.time_at_most() <= *limit};
  }
}

}  // namespace rainbench
