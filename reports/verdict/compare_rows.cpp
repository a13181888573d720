#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/clock.h"
#include "reports/verdict/compare.h"
#include "reports/verdict/stages.h"

namespace rainbench::reports {
namespace {

// What two runs hold under one name.
struct RowPair {
  std::string name;
  const BenchmarkRow* base = nullptr;
  const BenchmarkRow* next = nullptr;
  const UnmeasuredRow* unmeasured = nullptr;  // of the new run
};

std::vector<RowPair> pair_rows(const Results& base, const Results& next) {
  std::vector<RowPair> pairs;
  std::map<std::string, std::size_t> places;
  const auto pair = [&](const std::string& name) -> RowPair& {
    const auto [place, is_new] = places.try_emplace(name, pairs.size());
    return is_new ? pairs.emplace_back(RowPair{name}) : pairs[place->second];
  };
  for (const BenchmarkRow& row : base.benchmarks) pair(row.name).base = &row;
  for (const UnmeasuredRow& row : base.unmeasured) pair(row.name);
  for (const BenchmarkRow& row : next.benchmarks) pair(row.name).next = &row;
  for (const UnmeasuredRow& row : next.unmeasured) {
    if (pair(row.name).unmeasured == nullptr || fails(row.status)) pair(row.name).unmeasured = &row;
  }
  return pairs;
}

// A GPU changes its own clock, and rows that arithmetic binds follow it.
std::string clock_difference(const BenchmarkRow& base, const BenchmarkRow& next) {
  if (base.clock_speed.value_or(0) <= 0 || next.clock_speed.value_or(0) <= 0) return {};
  const double change = next.clock_speed.value_or(0) / base.clock_speed.value_or(0) - 1;
  if (std::max(1 + change, 1 / (1 + change)) < clock_moved) return {};
  return fmt::format("the GPU's clock was {:.1f}% {}", 100 * std::abs(change),
                     change < 0 ? "lower" : "higher");
}

Compared compare_row(const RowPair& pair, Comparison& comparison) {
  const auto& [name, base, next, unmeasured] = pair;
  const CompareOptions& options = comparison.options;
  Compared row{name};
  if (base != nullptr) row.base_time = base->time;
  if (next != nullptr) row.new_time = next->time;
  const auto ending = [&](Change change, std::string detail) {
    row.change = change;
    row.fails = fails(change, options.strict && row.ratio && row.ratio->high > 1 + options.threshold);
    row.detail = std::move(detail);
    return row;
  };

  if (unmeasured != nullptr && fails(unmeasured->status))
    return ending(unmeasured->status == Status::fail ? Change::invalid : Change::crashed, unmeasured->reason);
  if (next == nullptr) return ending(Change::missing, unmeasured != nullptr ? unmeasured->reason : "");
  if (is_wrong(*next))
    return ending(next->status == Status::fail ? Change::wrong : Change::crashed, next->message);
  if (!has_valid_time(*next)) return ending(Change::invalid, "it " + time_defect(*next));
  if (base == nullptr) return ending(Change::added, "");
  if (!has_valid_time(*base)) return ending(Change::invalid, "the base " + time_defect(*base));
  if (is_wrong(*base))
    return ending(Change::added, "the base's output was wrong, so its time is no baseline");

  const std::string picture = picture_difference(name, base->evidence, next->evidence, comparison);
  if (!picture.empty() && !options.allow_different) return ending(Change::different, picture);
  const auto [change, ratio] = judge_time(*base, *next, options.threshold, comparison.on_software());
  row.ratio = ratio;
  const bool on_one_driver = device_label(comparison.base.device) == device_label(comparison.next.device) &&
                             driver_label(comparison.base.device) == driver_label(comparison.next.device);
  const std::vector<std::string> remarks{workload_difference(*base, *next),
                                         base->unstable || next->unstable ? "unstable" : "",
                                         base->clock != next->clock ? "timed by different clocks" : "",
                                         on_one_driver ? clock_difference(*base, *next) : "",
                                         method_difference(base->method, next->method),
                                         picture,
                                         has_wrong_output(*next) ? "wrong, as expected" : "",
                                         next->budget && !next->budget->met ? "over its budget" : ""};
  return ending(change, join_filled(remarks, "; "));
}

// The rows of other passes tell best how the machine's speed has moved, since one shader slows many rows.
void find_rows_that_stand_out(std::vector<Compared>& rows, double threshold) {
  for (Compared& row : rows) {
    // Only to save work: no such row stands out.
    if (row.change != Change::unsure || row.ratio->low <= 1 + threshold) continue;
    std::vector<double> others, of_other_passes;
    for (const Compared& other : rows) {
      if (!other.ratio || &other == &row) continue;
      others.push_back(other.ratio->value);
      if (pass_in(other.name) != pass_in(row.name)) of_other_passes.push_back(other.ratio->value);
    }
    if (!stands_out(*row.ratio, !of_other_passes.empty() ? of_other_passes : others, threshold)) continue;
    row.change = Change::slower;
    row.fails = true;
    row.detail = join_filled({"the other rows hold", row.detail}, "; ");
  }
}

}  // namespace

bool is_wrong(const BenchmarkRow& row) { return row.status != Status::unexpected_pass && fails(row.status); }

std::string work_difference(const Results& base, const Results& next) {
  std::vector<std::string> rows;
  for (const RowPair& pair : pair_rows(base, next)) {
    if (pair.base == nullptr || pair.next == nullptr) continue;
    std::string difference = workload_difference(*pair.base, *pair.next);
    if (pair.base->timeline && base.context.timeline_in_job) {
      if (base.context.job == next.context.job) continue;
      if (difference.empty()) difference = "the settings differ";
    }
    if (!difference.empty()) rows.push_back(fmt::format("{}: {}", pair.name, difference));
  }
  return rows.empty()
             ? ""
             : fmt::format("the work differs in {}, first in {}", counted(rows.size(), "row"), rows[0]);
}

void compare_rows(const Results& base, const Results& next, Comparison& comparison) {
  std::vector<RowPair> pairs = pair_rows(base, next);
  std::erase_if(pairs, [](const RowPair& pair) {
    const bool is_due =
        pair.unmeasured != nullptr && (pair.unmeasured->requested || fails(pair.unmeasured->status));
    return pair.base == nullptr && pair.next == nullptr && !is_due;
  });
  for (const RowPair& pair : pairs) comparison.rows.push_back(compare_row(pair, comparison));
  if (comparison.on_software()) find_rows_that_stand_out(comparison.rows, comparison.options.threshold);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    Compared& row = comparison.rows[i];
    enter_change(comparison.ledger, row.name, row.change, row.fails);
    if (row.change != Change::slower && row.change != Change::faster) continue;
    const std::string stage =
        moved_stages({pairs[i].base->stages}, {pairs[i].next->stages}, row.ratio->value);
    row.detail = join_filled({stage, row.detail}, "; ");
  }
}

}  // namespace rainbench::reports
