#include "bench/tuning/tuner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/axes.h"
#include "bench/ceilings/ceilings.h"
#include "bench/tuning/climb.h"

namespace rainbench::bench {
namespace {

using kernels::Shape;
using kernels::Tunable;
using reports::Change;
using Names = std::vector<std::string>;

constexpr std::size_t pairs_for_a_guess = 5;
constexpr std::size_t most_finalists = 3;

bool uses(const Pass& pass, const std::string& shader) {
  return std::ranges::any_of(pass.shaders, [&](const std::string& each) { return each.starts_with(shader); });
}

// Those of the simplest pass that uses it, where it weighs most. A label may mean that it does not run.
Names own_rows(const std::vector<RowSpec>& rows, const std::string& shader) {
  const Pass* simplest = nullptr;
  for (const Pass& pass : all_passes()) {
    if (uses(pass, shader) && (simplest == nullptr || pass.shaders.size() < simplest->shaders.size()))
      simplest = &pass;
  }
  Names names;
  for (const RowSpec& row : rows) {
    if (row.pass == simplest && row.label.empty()) names.push_back(row.name());
  }
  return names;
}

bool is_fault(Change change) { return change == Change::wrong || change == Change::crashed; }

class Tuner {
 public:
  Tuner(TunedSides& sides, const std::vector<RowSpec>& rows, const TunePlan& plan)
      : sides_(&sides), rows_(&rows), plan_(&plan) {}

  Tuned run() {
    std::vector<const Tunable*> wanted;
    for (const Tunable& tunable : kernels::tunables()) {
      if (!own_rows(*rows_, tunable.name).empty()) wanted.push_back(&tunable);
    }
    // What one search leaves of its share goes to the others.
    double seconds_left = plan_->search_seconds;
    for (std::size_t done = 0; done < wanted.size(); ++done)
      seconds_left -= search(*wanted[done], seconds_left / static_cast<double>(wanted.size() - done));
    while (!tuned_.tuning.shapes.empty() && !confirm_together()) tuned_.rows.clear();
    return std::move(tuned_);
  }

 private:
  // Returns the seconds that its climb took.
  double search(const Tunable& tunable, double seconds) {
    ShapeSearch& found = tuned_.searches.emplace_back(ShapeSearch{tunable.name});
    Names rows = own_rows(*rows_, tunable.name);
    sides_->tune({});
    while (!rows.empty() && !opens(rows.front(), found.outcome)) rows.erase(rows.begin());
    if (rows.empty()) return 0;

    const double start = plan_->gate.now();
    const auto measure = [&](const Shape& shape) { return guess(tunable, shape, rows.front()); };
    const std::vector<TriedShape> tried = climb(tunable, plan_->gate.threshold / 2, measure, [&] {
      return found.cut_short = plan_->gate.now() - start >= seconds;
    });
    const double taken = plan_->gate.now() - start;
    found.tried = tried.size();
    found.outcome = decide(tunable, tried, rows);
    return taken;
  }

  bool opens(const std::string& row, std::string& why_not) {
    try {
      sides_->open(row, true);
      return true;
    } catch (const RowEnded& ended) {
      why_not = fmt::format("{}: {}", row, ended.what());
      if (is_fault(ended.change)) throw RowEnded(ended.change, why_not);
      return false;
    }
  }

  // The ratio from a few pairs of samples, once the output is found right. It only steers.
  std::optional<double> guess(const Tunable& tunable, const Shape& shape, const std::string& row) {
    sides_->tune({.shapes{{tunable.name, shape}}});
    try {
      sides_->open(row, true);
      std::vector<double> ratios;
      for (std::size_t pair = 0; pair < pairs_for_a_guess; ++pair) {
        const double base = sides_->sample(Side::base);
        ratios.push_back(sides_->sample(Side::changed) / base);
      }
      plan_->progress(fmt::format("{} with {}: {:.3f} times the usual time on {}", tunable.name,
                                  to_string(shape), median(ratios), row));
      if (std::ranges::all_of(ratios, [](double ratio) { return std::isfinite(ratio) && ratio > 0; }))
        return median(ratios);
    } catch (const RowEnded& ended) {
      if (ended.change == Change::skipped) return 1;  // in any shape
      if (is_fault(ended.change))
        tuned_.faults.push_back(
            fmt::format("{} with {}, on {}: {}", tunable.name, to_string(shape), row, ended.what()));
    }
    return std::nullopt;
  }

  std::string decide(const Tunable& tunable, const std::vector<TriedShape>& tried, const Names& rows) {
    const double threshold = plan_->gate.threshold;
    if (tried.empty() || tried.front().ratio > 1 - threshold) return "no shape was faster";
    for (std::size_t i = 0; i < std::min(tried.size(), most_finalists) && tried[i].ratio <= 1 - threshold;
         ++i) {
      const Shape& shape = tried[i].shape;
      const auto looks_slower = [&](const std::string& row) {
        return guess(tunable, shape, row).value_or(HUGE_VAL) > 1 + threshold;
      };
      if (std::any_of(rows.begin() + 1, rows.end(), looks_slower)) continue;
      const std::vector<GateRow> gated = confirm({.shapes{{tunable.name, shape}}}, rows);
      if (const auto bad = std::ranges::find_if(gated, [&](const GateRow& row) { return may_be_worse(row); });
          bad != gated.end())
        return objection(*bad);
      if (std::ranges::none_of(gated,
                               [](const GateRow& row) { return row.judgement.change == Change::faster; }))
        return "paired runs did not confirm the gain";
      tuned_.tuning.shapes[tunable.name] = shape;
      return to_string(shape);
    }
    return "the fastest shapes lost on another row";
  }

  std::vector<GateRow> confirm(const kernels::Tuning& tuning, const Names& rows) {
    sides_->tune(tuning);
    sides_->restart();
    std::vector<GateRow> gated = run_gate(*sides_, rows, plan_->gate);
    for (const GateRow& row : gated) {
      if (is_fault(row.judgement.change))
        tuned_.faults.push_back(fmt::format("{}, on {}: {}", to_string(tuning), row.name, row.reason));
    }
    return gated;
  }

  [[nodiscard]] bool may_be_worse(const GateRow& row) const {
    const auto& [change, ratio] = row.judgement;
    const bool within_threshold = has_ratio(change) && ratio.high < 1 + plan_->gate.threshold;
    return change != Change::skipped && !within_threshold;
  }

  static std::string objection(const GateRow& row) {
    if (!has_ratio(row.judgement.change)) return fmt::format("{}: {}", row.name, row.reason);
    return fmt::format("{} may take {:.3f} times as long", row.name, row.judgement.ratio.high);
  }

  // If a row may be worse, the shapes that it uses go. The row with the fewest is asked first.
  bool confirm_together() {
    Names names;
    std::map<std::string, Names> shapes_of;
    for (const RowSpec& row : *rows_) {
      for (const auto& [shader, shape] : tuned_.tuning.shapes) {
        if (uses(*row.pass, shader)) shapes_of[row.name()].push_back(shader);
      }
      if (shapes_of.contains(row.name())) names.push_back(row.name());
    }
    tuned_.rows = confirm(tuned_.tuning, names);
    const GateRow* bad = nullptr;
    for (const GateRow& row : tuned_.rows) {
      if (may_be_worse(row) && (bad == nullptr || shapes_of[row.name].size() < shapes_of[bad->name].size()))
        bad = &row;
    }
    if (bad == nullptr) return true;
    for (const std::string& shader : shapes_of[bad->name]) {
      tuned_.tuning.shapes.erase(shader);
      std::ranges::find(tuned_.searches, shader, &ShapeSearch::shader)->outcome = objection(*bad);
    }
    return false;
  }

  TunedSides* sides_;
  const std::vector<RowSpec>* rows_;
  const TunePlan* plan_;
  Tuned tuned_;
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
  return Tuner(sides, rows, plan).run();
}

}  // namespace rainbench::bench
