#include "bench/gate/rounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "support/lists.h"

namespace rainbench::bench {
namespace {

// Every look at a row is another chance of a false alarm.
constexpr std::size_t most_rounds = 20;
constexpr std::size_t rounds_per_survey = 5;  // in which every unsure row is measured
constexpr std::size_t most_pairs = 18;
constexpr std::size_t most_base_failures = 3;
constexpr double row_seconds = 1;  // of a round, after which it adds no more pairs

// Its whole interval lies above the threshold, which among many rows is no proof yet.
bool is_suspect(const GateRow& row, double threshold) {
  return row.undecided() && row.judgement.ratio.low > 1 + threshold;
}

struct Gate {
  Sides& sides;
  const GatePlan& plan;
  GateRule rule;
  double started = plan.now();
  std::mt19937 random{plan.seed};

  [[nodiscard]] bool any_is_due(const std::vector<GateRow>& rows) const {
    return std::ranges::any_of(rows, [&](const GateRow& row) { return is_due(row); });
  }

  void run_round(std::size_t round, std::vector<GateRow>& rows) {
    if (round > 1) sides.restart();
    // On a noisy machine most rows stay unsure, and would use up the time that it takes to prove one slower.
    const bool suspects_only =
        round % rounds_per_survey != 1 &&
        std::ranges::any_of(rows, [&](const GateRow& row) { return is_due(row) && looks_slower(row); });
    for (GateRow& row : rows) {
      if (!is_due(row) || (suspects_only && !row.rounds.empty() && !looks_slower(row))) continue;
      plan.progress(fmt::format("round {}: {}", round, row.name));
      const GateRow before = row;
      try {
        measure(row);
      } catch (const BaseFailed& failure) {
        row = before;
        row.reason = failure.what();
        // A base that merely stumbles must not excuse the row.
        if (++row.base_failures == most_base_failures)
          row.judgement.change = row.rounds.empty() ? failure.change : reports::Change::incomparable;
      } catch (const RowEnded& ended) {
        row.judgement.change = ended.change;
        row.reason = ended.what();
      }
    }
  }

  [[nodiscard]] bool looks_slower(const GateRow& row) const {
    return row.judgement.ratio.value > 1 + plan.threshold;
  }

  [[nodiscard]] bool is_due(const GateRow& row) const {
    if (!row.undecided()) return false;
    // Two noisy rounds can leave a large slow-down with an interval that reaches below the threshold.
    const bool looks_far_slower = row.judgement.ratio.value > 1 + 2 * plan.threshold;
    if (row.rounds.empty() || is_suspect(row, plan.threshold) || looks_far_slower ||
        plan.now() - started < plan.cap_seconds)
      return true;
    const bool looks_changed = std::abs(std::log(row.judgement.ratio.value)) > std::log1p(plan.threshold);
    return looks_changed && row.rounds.size() < rounds_to_prove;
  }

  void measure(GateRow& row) {
    sides.open(row.name, row.rounds.empty());
    // The device was idle, or busy with something else, until now.
    for (const Side side : {Side::base, Side::changed}) sides.sample(side);

    const double start = plan.now();
    const Round& round = row.rounds.emplace_back();
    // Once the pairs' noise is well below the processes' bias, only another round teaches more.
    do {
      take_pairs(row);
      row.judgement = judge_rounds(row.rounds, rule);
    } while (row.undecided() && noise_of(round) > rule.expected_bias / 2 && round.size() < most_pairs &&
             plan.now() - start < row_seconds);
  }

  // Each side goes first equally often, in random order, so neither a trend nor a rhythm favours one.
  void take_pairs(GateRow& row) {
    std::array base_first{true, true, true, false, false, false};
    std::shuffle(base_first.begin(), base_first.end(), random);
    for (const bool leads : base_first) {
      const double first = checked_sample(leads ? Side::base : Side::changed);
      const double second = checked_sample(leads ? Side::changed : Side::base);
      row.base_times.push_back(leads ? first : second);
      row.changed_times.push_back(leads ? second : first);
      row.rounds.back().push_back(std::log(row.changed_times.back() / row.base_times.back()));
    }
  }

  double checked_sample(Side side) {
    const double time = sides.sample(side);
    if (std::isfinite(time) && time > 0) return time;
    throw RowEnded(reports::Change::wrong,
                   fmt::format("the {} side gave a time of {}", side == Side::base ? "base" : "new", time));
  }
};

}  // namespace

std::vector<GateRow> run_gate(Sides& sides, const std::vector<std::string>& names, const GatePlan& plan) {
  std::vector<GateRow> rows = mapped(names, [](const std::string& name) { return GateRow{name}; });
  Gate gate{sides, plan, {plan.threshold, reports::expected_bias(plan.software), rows.size()}};
  for (std::size_t round = 1; round <= most_rounds && gate.any_is_due(rows); ++round)
    gate.run_round(round, rows);
  for (GateRow& row : rows) {
    if (is_suspect(row, plan.threshold)) row.judgement.change = reports::Change::slower;
  }
  return rows;
}

}  // namespace rainbench::bench
