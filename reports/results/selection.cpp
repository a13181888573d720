#include "reports/results/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/results/workload.h"
#include "support/text.h"

namespace rainbench::reports {

constexpr std::string_view usual_label = "usual";

std::string refresh_of(const Context& context) {
  return fmt::format("{:g} Hz", context.refresh.value_or(usual_refresh));
}

Rows timed_rows(const Results& results) { return where(pointers_to(results.benchmarks), has_valid_time); }

std::string pass_title(const BenchmarkRow& row) {
  return row.label.empty() ? row.pass : fmt::format("{} ({})", row.pass, row.label);
}

std::string size_of(const BenchmarkRow& row) {
  return row.width == 0 ? "" : fmt::format("{}x{}", row.width, row.height);
}

std::string sweep_of(const BenchmarkRow& row) {
  return join(each(row.sweep, [](const auto& swept) { return swept.first + '=' + swept.second; }), ", ");
}

std::string job_of(const BenchmarkRow& row) {
  const bool count_swept =
      std::ranges::any_of(row.sweep, [&](const auto& swept) { return swept.first.ends_with("count"); });
  const std::string count = row.count > 0 && !count_swept ? "count " + format_count(row.count) : "";
  return join_filled({size_of(row), row.format, count, sweep_of(row)}, ", ");
}

std::string mode_of(const BenchmarkRow& row) { return fmt::format("{} {}", row.variant, row.cache); }

std::string setting_of(const BenchmarkRow& row) {
  return fmt::format("{}, {}, {}", size_of(row), row.format, mode_of(row));
}

Rows best_group(const std::vector<Rows>& groups, const std::function<std::size_t(const Rows&)>& score,
                std::size_t least) {
  Rows best;
  for (const Rows& rows : groups) {
    const std::size_t points = score(rows);
    if (points < least) continue;
    const BenchmarkRow* lead = typical_row(rows);
    if (points > least || best.empty() || typical_row({typical_row(best), lead}) == lead) best = rows;
    least = points;
  }
  return best;
}

const BenchmarkRow* typical_row(const Rows& rows) {
  const auto distance = [](double value, double from) {
    return value > 0 ? std::abs(std::log(value / from)) : 0;
  };
  const auto best = std::ranges::min_element(rows, {}, [&](const BenchmarkRow* row) {
    return std::tuple(!row->fit, row->variant != "tuned", row->cache != "cold", row->format != "rgba16f",
                      distance(pixels_of(*row), 3840.0 * 2160),
                      distance(static_cast<double>(row->count), 1 << 20),
                      row->sweep.empty() ? 0 : -row->time);
  });
  return best == rows.end() ? nullptr : *best;
}

Rows typical_rows(const Results& results) {
  return each(group_by(timed_rows(results), pass_title), typical_row);
}

const BenchmarkRow* headline_row(const Results& results) {
  return typical_row(where(timed_rows(results), [](const BenchmarkRow& row) {
    return row.role == Role::headline && row.variant == "tuned" && row.cache == "cold" &&
           (row.label.empty() || (row.timeline && row.label != usual_label));
  }));
}

const BenchmarkRow* usual_row(const Results& results, const BenchmarkRow& headline) {
  return typical_row(where(timed_rows(results), [&](const BenchmarkRow& row) {
    return row.label == usual_label && !row.timeline && row.pass == headline.pass &&
           job_of(row) == job_of(headline) && mode_of(row) == mode_of(headline) &&
           row.conditions == headline.conditions;
  }));
}

bool is_narrow(const Results& results) {
  constexpr std::size_t few_passes = 3;
  const Rows rows = where(timed_rows(results), std::not_fn(measures_peak));
  return results.benchmarks.size() <= few_rows || group_by(rows, &BenchmarkRow::pass).size() <= few_passes ||
         std::ranges::any_of(rows, [](const BenchmarkRow* row) { return !row->sweep.empty(); });
}

const BenchmarkRow* in_variant(const Results& results, const BenchmarkRow& row, const std::string& variant) {
  const auto job = [](const BenchmarkRow& of) {
    return std::tie(of.pass, of.label, of.width, of.height, of.format, of.count, of.cache, of.sweep);
  };
  const auto found = std::ranges::find_if(results.benchmarks, [&](const BenchmarkRow& other) {
    return other.variant == variant && job(other) == job(row) && has_valid_time(other) &&
           unequal_parameters(row, other).empty() && have_same_inputs(row, other);
  });
  return found == results.benchmarks.end() ? nullptr : &*found;
}

}  // namespace rainbench::reports
