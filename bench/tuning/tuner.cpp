#include "bench/tuning/tuner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/tuning/climb.h"
#include "support/lists.h"

namespace rainbench::bench {
namespace {

using kernels::Shape;
using kernels::Tunable;
using reports::Change;

constexpr std::size_t pairs_for_a_guess = 5;
constexpr std::size_t most_finalists = 3;

bool uses(const Pass& pass, const std::string& shader) {
  return std::ranges::any_of(pass.shaders, [&](const std::string& each) { return each.starts_with(shader); });
}

// Those of the simplest pass that uses it, where it weighs most. A label may mean that it does not run.
Words own_rows(const std::vector<RowSpec>& rows, const std::string& shader) {
  const Pass* simplest = nullptr;
  for (const Pass& pass : all_passes()) {
    if (uses(pass, shader) && (simplest == nullptr || pass.shaders.size() < simplest->shaders.size()))
      simplest = &pass;
  }
  Words names;
  for (const RowSpec& row : rows) {
    if (row.pass == simplest && row.label.empty()) names.push_back(row.name());
  }
  return names;
}

bool is_fault(Change change) { return change == Change::wrong || change == Change::crashed; }

struct Tuner {
  TunedSides& sides;
  const std::vector<RowSpec>& all_rows;
  const TunePlan& plan;
  Tuned tuned;

  Tuned run() {
    std::vector<const Tunable*> wanted;
    for (const Tunable& tunable : kernels::tunables()) {
      if (!own_rows(all_rows, tunable.name).empty()) wanted.push_back(&tunable);
    }
    // What one search leaves of its share goes to the others.
    double seconds_left = plan.search_seconds;
    for (std::size_t done = 0; done < wanted.size(); ++done)
      seconds_left -= search(*wanted[done], seconds_left / static_cast<double>(wanted.size() - done));
    while (!tuned.tuning.shapes.empty() && !confirm_together()) tuned.rows.clear();
    return std::move(tuned);
  }

  // Returns the seconds that its climb took.
  double search(const Tunable& tunable, double seconds) {
    ShapeSearch& found = tuned.searches.emplace_back(ShapeSearch{tunable.name});
    Words rows = own_rows(all_rows, tunable.name);
    sides.tune({});
    while (!rows.empty() && !opens(rows.front(), found.outcome)) rows.erase(rows.begin());
    if (rows.empty()) return 0;

    const double start = plan.gate.now();
    const auto measure = [&](const Shape& shape) { return guess(tunable, shape, rows.front()); };
    const std::vector<TriedShape> tried = climb(tunable, plan.gate.threshold / 2, measure, [&] {
      return found.cut_short = plan.gate.now() - start >= seconds;
    });
    const double taken = plan.gate.now() - start;
    found.tried = tried.size();
    found.outcome = decide(tunable, tried, rows);
    return taken;
  }

  bool opens(const std::string& row, std::string& why_not) {
    try {
      sides.open(row, true);
      return true;
    } catch (const RowEnded& ended) {
      why_not = fmt::format("{}: {}", row, ended.what());
      if (is_fault(ended.change)) throw RowEnded(ended.change, why_not);
      return false;
    }
  }

  // The ratio from a few pairs of samples, once the output is found right. It only steers.
  std::optional<double> guess(const Tunable& tunable, const Shape& shape, const std::string& row) {
    sides.tune({.shapes{{tunable.name, shape}}});
    try {
      sides.open(row, true);
      std::vector<double> ratios;
      for (std::size_t pair = 0; pair < pairs_for_a_guess; ++pair) {
        const double base = sides.sample(Side::base);
        ratios.push_back(sides.sample(Side::changed) / base);
      }
      plan.progress(fmt::format("{} with {}: {:.3f} times the usual time on {}", tunable.name,
                                to_string(shape), median(ratios), row));
      if (std::ranges::all_of(ratios, [](double ratio) { return std::isfinite(ratio) && ratio > 0; }))
        return median(ratios);
    } catch (const RowEnded& ended) {
      if (ended.change == Change::skipped) return 1;  // in any shape
      if (is_fault(ended.change))
        tuned.faults.push_back(
            fmt::format("{} with {}, on {}: {}", tunable.name, to_string(shape), row, ended.what()));
    }
    return std::nullopt;
  }

  std::string decide(const Tunable& tunable, const std::vector<TriedShape>& tried, const Words& rows) {
    const double threshold = plan.gate.threshold;
    if (tried.empty() || tried.front().ratio > 1 - threshold) return "no shape was faster";
    for (std::size_t i = 0; i < std::min(tried.size(), most_finalists) && tried[i].ratio <= 1 - threshold;
         ++i) {
      const Shape& shape = tried[i].shape;
      const auto looks_slower = [&](const std::string& row) {
        return guess(tunable, shape, row).value_or(HUGE_VAL) > 1 + threshold;
      };
      if (std::any_of(rows.begin() + 1, rows.end(), looks_slower)) continue;
      const std::vector<GateRow> gated = confirm({.shapes{{tunable.name, shape}}}, rows);
      for (const GateRow& row : gated) {
        if (may_be_worse(row)) return objection(row);
      }
      if (std::ranges::none_of(gated,
                               [](const GateRow& row) { return row.judgement.change == Change::faster; }))
        return "paired runs did not confirm the gain";
      tuned.tuning.shapes[tunable.name] = shape;
      return to_string(shape);
    }
    return "the fastest shapes lost on another row";
  }

  std::vector<GateRow> confirm(const kernels::Tuning& tuning, const Words& rows) {
    sides.tune(tuning);
    sides.restart();
    std::vector<GateRow> gated = run_gate(sides, rows, plan.gate);
    for (const GateRow& row : gated) {
      if (is_fault(row.judgement.change))
        tuned.faults.push_back(fmt::format("{}, on {}: {}", to_string(tuning), row.name, row.reason));
    }
    return gated;
  }

  [[nodiscard]] bool may_be_worse(const GateRow& row) const {
    const auto& [change, ratio] = row.judgement;
    const bool within_threshold = has_ratio(change) && ratio.high < 1 + plan.gate.threshold;
    return change != Change::skipped && !within_threshold;
  }

  static std::string objection(const GateRow& row) {
    if (!has_ratio(row.judgement.change)) return fmt::format("{}: {}", row.name, row.reason);
    return fmt::format("{} may take {:.3f} times as long", row.name, row.judgement.ratio.high);
  }

  // If a row may be worse, the shapes that it uses go. The row with the fewest is asked first.
  bool confirm_together() {
    Words names;
    std::map<std::string, Words> shapes_of;
    for (const RowSpec& row : all_rows) {
      for (const auto& [shader, shape] : tuned.tuning.shapes) {
        if (uses(*row.pass, shader)) shapes_of[row.name()].push_back(shader);
      }
      if (shapes_of.contains(row.name())) names.push_back(row.name());
    }
    tuned.rows = confirm(tuned.tuning, names);
    const GateRow* bad = nullptr;
    for (const GateRow& row : tuned.rows) {
      if (may_be_worse(row) && (bad == nullptr || shapes_of[row.name].size() < shapes_of[bad->name].size()))
        bad = &row;
    }
    if (bad == nullptr) return true;
    for (const std::string& shader : shapes_of[bad->name]) {
      tuned.tuning.shapes.erase(shader);
      std::ranges::find(tuned.searches, shader, &ShapeSearch::shader)->outcome = objection(*bad);
    }
    return false;
  }
};

}  // namespace

std::vector<RowSpec> rows_to_tune(Options options) {
  options.caches = {Cache::cold};
  options.sweeps_counts = false;
  const std::vector<Extent>& sizes =
      options.suite.sizes.empty() ? suite_axes(options.suite.suite).detailed_sizes : options.suite.sizes;
  std::vector<RowSpec> rows = plan_rows(options);
  std::erase_if(rows, [&](const RowSpec& row) {
    return row.variant != usual_variant || !row.size || std::ranges::count(sizes, *row.size) == 0 ||
           std::ranges::none_of(kernels::tunables(),
                                [&](const Tunable& tunable) { return uses(*row.pass, tunable.name); });
  });
  return rows;
}

Tuned tune(TunedSides& sides, const std::vector<RowSpec>& rows, const TunePlan& plan) {
  return Tuner{sides, rows, plan}.run();
}

}  // namespace rainbench::bench
