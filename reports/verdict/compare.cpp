#include "reports/verdict/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/clock.h"
#include "reports/verdict/pictures.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// What one run holds under one name.
struct RowEntry {
  const BenchmarkRow* measured = nullptr;
  const UnmeasuredRow* unmeasured = nullptr;
};

class RunPair {
 public:
  RunPair(const Results& base, const Results& next)
      : on_one_driver_(device_label(base.context.device) == device_label(next.context.device) &&
                       driver_label(base.context.device) == driver_label(next.context.device)) {
    refuse_repeated_names(base, "the base file");
    refuse_repeated_names(next, "the new file");
    add(base, base_);
    add(next, next_);
  }

  [[nodiscard]] bool on_one_driver() const { return on_one_driver_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const RowEntry& base(const std::string& name) const { return base_.at(name); }
  [[nodiscard]] const RowEntry& next(const std::string& name) const { return next_.at(name); }

 private:
  void add(const Results& results, std::map<std::string, RowEntry>& side) {
    const auto entry = [&](const std::string& name) -> RowEntry& {
      if (base_.try_emplace(name).second) names_.push_back(name);
      next_.try_emplace(name);
      return side.at(name);
    };
    for (const BenchmarkRow& row : results.benchmarks) entry(row.name).measured = &row;
    for (const UnmeasuredRow& row : results.unmeasured) {
      RowEntry& known = entry(row.name);
      if (known.unmeasured == nullptr || fails(row.status)) known.unmeasured = &row;
    }
  }

  bool on_one_driver_;
  std::vector<std::string> names_;
  std::map<std::string, RowEntry> base_;
  std::map<std::string, RowEntry> next_;
};

bool is_wrong(const BenchmarkRow& row) { return row.status != Status::unexpected_pass && fails(row.status); }

// A GPU changes its own clock, and rows that arithmetic binds follow it.
std::string clock_difference(const BenchmarkRow& base, const BenchmarkRow& next) {
  if (base.clock_speed.value_or(0) <= 0 || next.clock_speed.value_or(0) <= 0) return {};
  const double change = next.clock_speed.value_or(0) / base.clock_speed.value_or(0) - 1;
  if (std::max(1 + change, 1 / (1 + change)) < clock_moved) return {};
  return fmt::format("the GPU's clock was {:.1f}% {}", 100 * std::abs(change),
                     change < 0 ? "lower" : "higher");
}

// How a pass without a reference now draws another picture; empty if it does not, or nothing tells.
std::string picture_difference(const auto& base, const auto& next, const CompareOptions& options,
                               PictureTally& pictures) {
  if (!pictures.differ(next.name, base.evidence, next.evidence)) return {};
  const double psnr = estimate_psnr(*base.evidence.sketch, *next.evidence.sketch, !options.ignore_alpha);
  const double bar = options.least_psnr.value_or(usual_picture_psnr);
  if (psnr >= bar) return {};
  return fmt::format(
      "its picture changed: the PSNR against the base's is about {:.0f} dB, and the bar {:g} dB", psnr, bar);
}

// Nothing for a row that neither run measured and that did not fail.
std::optional<ComparedRow> compare_row(const std::string& name, const RunPair& pair,
                                       const CompareOptions& options, bool software, PictureTally& pictures) {
  const BenchmarkRow* base = pair.base(name).measured;
  const auto [next, unmeasured] = pair.next(name);
  ComparedRow row{name};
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
  if (next == nullptr && base == nullptr && (unmeasured == nullptr || !unmeasured->requested))
    return std::nullopt;
  if (next == nullptr) return ending(Change::missing, unmeasured != nullptr ? unmeasured->reason : "");
  if (is_wrong(*next))
    return ending(next->status == Status::fail ? Change::wrong : Change::crashed, next->message);
  if (!has_valid_time(*next)) return ending(Change::invalid, "it " + time_defect(*next));
  if (base == nullptr) return ending(Change::added, "");
  if (!has_valid_time(*base)) return ending(Change::invalid, "the base " + time_defect(*base));
  if (is_wrong(*base))
    return ending(Change::added, "the base's output was wrong, so its time is no baseline");

  const std::string picture = picture_difference(*base, *next, options, pictures);
  if (!picture.empty() && !options.allow_different) return ending(Change::different, picture);
  const auto [change, ratio] = judge_time(*base, *next, options.threshold, software);
  row.ratio = ratio;
  std::vector<std::string> remarks{workload_difference(*base, *next),
                                   base->unstable || next->unstable ? "unstable" : "",
                                   base->clock != next->clock ? "timed by different clocks" : "",
                                   pair.on_one_driver() ? clock_difference(*base, *next) : "",
                                   method_difference(base->method, next->method),
                                   picture,
                                   has_wrong_output(*next) ? "wrong, as expected" : "",
                                   next->budget && !next->budget->met ? "over its budget" : ""};
  std::erase(remarks, "");
  return ending(change, join(remarks, "; "));
}

std::vector<std::string> run_differences(const Context& base, const Context& next, const RunPair& pair) {
  std::vector<std::string> differences;
  const auto model = [](const DeviceIdentity& device) {
    return fmt::format("{} [{:04x}:{:04x}]", device_label(device), device.vendor_id, device.device_id);
  };
  if (model(base.device) != model(next.device)) {
    differences.push_back(
        fmt::format("the devices differ: {} and {}", model(base.device), model(next.device)));
  }
  std::vector<std::string> rows;
  for (const std::string& name : pair.names()) {
    if (pair.base(name).measured == nullptr || pair.next(name).measured == nullptr) continue;
    std::string difference = workload_difference(*pair.base(name).measured, *pair.next(name).measured);
    // Version 0.1 stored some of a timeline's settings only in the digest of the whole job.
    if (pair.base(name).measured->timeline && base.version.starts_with("0.1."))
      difference = base.job == next.job ? "" : difference.empty() ? "the settings differ" : difference;
    if (!difference.empty()) rows.push_back(fmt::format("{}: {}", name, difference));
  }
  if (!rows.empty())
    differences.push_back(
        fmt::format("the work differs in {}, first in {}", counted(rows.size(), "row"), rows[0]));
  return differences;
}

void note_changed_context(Comparison& comparison) {
  const auto note = [&](std::string_view what, const std::string& base, const std::string& next) {
    if (base != next)
      comparison.notes.push_back(fmt::format("The {} changed from {} to {}.", what, base, next));
  };
  const auto layer = [](const Context& context) { return context.validated ? "on" : "off"; };
  note("driver", driver_label(comparison.base.device), driver_label(comparison.next.device));
  note("shaders", comparison.base.shader_hash, comparison.next.shader_hash);
  const auto tuning = [](const Context& context) { return context.tuning.empty() ? "none" : context.tuning; };
  note("tuning", tuning(comparison.base), tuning(comparison.next));
  note("validation layer", layer(comparison.base), layer(comparison.next));
  // The first release records neither.
  if (!comparison.base.device.uuid.empty() && !comparison.next.device.uuid.empty()) {
    const auto layers = [](const Context& context) {
      return context.layers.empty() ? "none" : join(context.layers, ", ");
    };
    note("GPU", comparison.base.device.uuid, comparison.next.device.uuid);
    note("layers", layers(comparison.base), layers(comparison.next));
  }
  if (comparison.base.interrupted)
    comparison.notes.emplace_back("The base run was interrupted, so it may lack rows.");
}

// The rows of other passes tell best how the machine's speed has moved, since one shader slows many rows.
void find_rows_that_stand_out(std::vector<ComparedRow>& rows, double threshold) {
  const auto pass_in = [](const ComparedRow& row) {
    return std::string_view(row.name).substr(0, row.name.find('/'));
  };
  for (ComparedRow& row : rows) {
    // Only to save work: no such row stands out.
    if (row.change != Change::unsure || row.ratio->low <= 1 + threshold) continue;
    std::vector<double> others, of_other_passes;
    for (const ComparedRow& other : rows) {
      if (!other.ratio || &other == &row) continue;
      others.push_back(other.ratio->value);
      if (pass_in(other) != pass_in(row)) of_other_passes.push_back(other.ratio->value);
    }
    if (!stands_out(*row.ratio, !of_other_passes.empty() ? of_other_passes : others, threshold)) continue;
    row.change = Change::slower;
    row.fails = true;
    row.detail = "the other rows hold" + (row.detail.empty() ? "" : "; " + row.detail);
  }
}

void find_new_failures(const Results& base, const Results& next, const CompareOptions& options,
                       Comparison& comparison, PictureTally& pictures) {
  std::map<std::string, const CaseResult*> before;
  for (const CaseResult& result : base.conformance) before.emplace(result.name, &result);
  std::size_t old_failures = 0;
  for (const CaseResult& result : next.conformance) {
    const auto found = before.find(result.name);
    const bool as_before = found != before.end() && found->second->status == result.status;
    if (fails(result.status) && as_before) {
      ++old_failures;
    } else if (fails(result.status)) {
      comparison.new_failures.push_back(result);
    } else if (as_before && result.status == Status::pass && !options.allow_different) {
      const std::string picture = picture_difference(*found->second, result, options, pictures);
      if (!picture.empty()) comparison.new_failures.push_back({result.name, Status::fail, 0, picture});
    }
  }
  if (old_failures > 0) comparison.notes.push_back(counted(old_failures, "case") + " failed in both runs.");
}

// Each case that the base ran, or the user asked for, must have run. Gives those that did not.
std::vector<MissingCase> enter_cases(Ledger& ledger, const Results& base, const Results& next) {
  std::set<std::string> ran_before;
  for (const CaseResult& result : base.conformance) {
    if (result.status == Status::skip) continue;
    ran_before.insert(result.name);
    ledger.require({kinds::test, result.name, "missing"});
  }
  std::map<std::string, std::string> skipped;
  for (const CaseResult& result : next.conformance) {
    const Entry entry{kinds::test, result.name, "missing"};
    if (result.status != Status::skip) {
      ran_before.contains(result.name) ? ledger.tick(entry) : ledger.excuse(entry);
      continue;
    }
    skipped[result.name] = result.message.empty() ? "skipped" : "skipped: " + result.message;
    if (is_unjudged(result)) ledger.require(entry);
  }
  for (const Picture& picture : next.pictures) ledger.excuse({kinds::test, picture_case(picture.title)});

  std::vector<MissingCase> missing;
  for (const Entry& entry : ledger.unjudged()) {
    if (entry.kind == kinds::test)
      missing.push_back(
          {entry.name, skipped.contains(entry.name) ? skipped.at(entry.name) : "not in the new run"});
  }
  return missing;
}

void note_absent_half(const Results& base, const Results& next, Comparison& comparison) {
  const auto note = [&](std::string_view half, std::string_view its_command, std::string_view other_command) {
    comparison.notes.push_back(
        fmt::format("The base has {} and the new file has none. Merge a `{}` run into it with `rainbench "
                    "report`, or take a base from `{}`.",
                    half, its_command, other_command));
  };
  if (!comparison.missing_cases.empty() && next.conformance.empty())
    note("conformance cases", "conform", "bench");
  if (!base.benchmarks.empty() && next.benchmarks.empty() && next.unmeasured.empty())
    note("benchmark rows", "bench", "conform");
}

// A case that fails as it did in the base is known, and does not fail the comparison.
void enter_changes(Ledger& ledger, const Comparison& comparison, const Results& next) {
  for (const Entry& entry : ledger_of(next).unjudged()) {
    // A run that did not finish fails by itself, and what it lacks of the base is missing.
    if (entry.kind != kinds::test && entry.kind != kinds::row) ledger.require(entry);
  }
  if (next.context.interrupted) ledger.fail({kinds::run, "end", "the new run was interrupted"});

  for (const ComparedRow& row : comparison.rows) enter_change(ledger, row.name, row.change, row.fails);

  if (const std::size_t failures = comparison.new_failures.size(); failures > 0)
    ledger.fail({kinds::run, "cases", counted(failures, "new conformance failure")});

  for (const ComparedShader& shader : comparison.shaders) {
    const Entry entry{kinds::shader, shader.name, std::string(growth_name(shader.growth))};
    if (fails(shader.growth)) ledger.fail(entry);
    shader.growth <= Growth::same ? ledger.tick(entry) : ledger.excuse(entry);
  }

  // Where there are rows, cases alone do not earn a pass.
  const bool has_rows = !comparison.rows.empty() || !next.unmeasured.empty();
  if (has_rows && ledger.verdict("").passed() &&
      std::ranges::none_of(comparison.rows, has_ratio, &ComparedRow::change))
    ledger.fail({kinds::run, "times", "the files have no measured row in common"});
}

std::string comparison_summary(const Comparison& comparison, double threshold) {
  std::vector<Entry> entries;
  std::vector<Estimate> unsure;
  for (const ComparedRow& row : comparison.rows) {
    entries.push_back({kinds::row, row.name, std::string(change_name(row.change))});
    if (row.change == Change::unsure) unsure.push_back(*row.ratio);
  }
  for (const ComparedShader& shader : comparison.shaders)
    entries.push_back({kinds::shader, shader.name, std::string(growth_name(shader.growth))});
  if (entries.empty()) return "no new conformance failure; neither file has benchmarks";
  return describe(entries) + (comparison.rows.empty() ? "; nothing was timed" : doubt_of(unsure, threshold));
}

}  // namespace

std::string workload_difference(const BenchmarkRow& base, const BenchmarkRow& next) {
  const auto value = [](const BenchmarkRow& row, const std::string& name) {
    return row.parameters.contains(name) ? row.parameters.at(name) : "unset";
  };
  for (const BenchmarkRow* row : {&base, &next}) {
    for (const auto& [name, unused] : row->parameters) {
      // A parameter that one build lacks changes nothing while it has its default.
      const bool added =
          base.parameters.contains(name) != next.parameters.contains(name) && row->at_default(name);
      if (added || value(base, name) == value(next, name)) continue;
      return fmt::format("parameter {} is {} and {}", name, value(base, name), value(next, name));
    }
  }
  if (base.input_hash != next.input_hash)
    return fmt::format("the inputs differ (hashes {} and {})", base.input_hash, next.input_hash);
  return {};
}

Comparison compare(const Results& base, const Results& next, const CompareOptions& options) {
  const RunPair pair(base, next);
  Comparison comparison{base.context, next.context};
  const std::vector<std::string> differences = run_differences(base.context, next.context, pair);
  if (!differences.empty() && !options.allow_different) {
    throw InputError(join(differences, "; ") + ". Pass --allow-different to compare them anyway");
  }
  for (const std::string& difference : differences)
    comparison.notes.push_back(fmt::format("Compared although {}.", difference));
  note_changed_context(comparison);

  PictureTally pictures(options.least_psnr, {});
  for (const Results* run : {&base, &next}) pictures.add_side(run->context);
  const bool software = is_software(base.context.device) || is_software(next.context.device);
  for (const std::string& name : pair.names()) {
    if (auto row = compare_row(name, pair, options, software, pictures))
      comparison.rows.push_back(std::move(*row));
  }
  if (software) find_rows_that_stand_out(comparison.rows, options.threshold);
  Ledger ledger;
  comparison.missing_cases = enter_cases(ledger, base, next);
  find_new_failures(base, next, options, comparison, pictures);
  comparison.shaders = compare_shaders(base, next, options.threshold);
  note_absent_half(base, next, comparison);

  comparison.notes.push_back(fmt::format("The threshold is {:g}%.", 100 * options.threshold));
  if (software && !options.strict) {
    comparison.notes.push_back(
        fmt::format("A stored file from a software device cannot see drift, so only a row more than {:g} "
                    "times slower fails, or one twice as slow while the others hold.",
                    blind_ratio));
  }
  if (std::ranges::count(comparison.rows, Change::unsure, &ComparedRow::change) > 0) {
    comparison.notes.push_back(
        fmt::format("To settle unsure rows, time both builds in pairs with `rainbench gate`{}.",
                    software ? "" : ", or measure both again on an idle machine"));
  }
  if (std::ranges::count(comparison.rows, Change::different, &ComparedRow::change) > 0)
    comparison.notes.emplace_back("If the picture is meant to change, pass --allow-different.");
  if (!options.allow_different) pictures.enter(ledger);
  enter_changes(ledger, comparison, next);
  comparison.verdict =
      ledger.verdict(comparison_summary(comparison, options.threshold),
                     comparison.shaders.empty() ? "the files have nothing in common"
                                                : "the files have no figure of a shader in common");
  comparison.verdict.reason += pictures.not_compared();
  return comparison;
}

}  // namespace rainbench::reports
