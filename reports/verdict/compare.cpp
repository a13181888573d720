#include "reports/verdict/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/units.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

void refuse_other_work(const Results& base, const Results& next, Comparison& comparison) {
  const auto model = [](const Results& run) {
    const DeviceIdentity& device = run.context.device;
    return fmt::format("{} [{:04x}:{:04x}]", device_label(device), device.vendor_id, device.device_id);
  };
  std::vector<std::string> differences;
  if (model(base) != model(next))
    differences.push_back(fmt::format("the devices differ: {} and {}", model(base), model(next)));
  if (const std::string work = work_difference(base, next); !work.empty()) differences.push_back(work);
  if (!differences.empty() && !comparison.options.allow_different)
    throw InputError(join(differences, "; ") + ". Pass --allow-different to compare them anyway");
  for (const std::string& difference : differences)
    comparison.notes.push_back(fmt::format("Compared although {}.", difference));
}

void note_advice(const Results& base, const Results& next, Comparison& comparison) {
  constexpr const char* absent =
      "The base has {} and the new file has none. Merge a `{}` run into it with "
      "`rainbench report`, or take a base from `{}`.";
  if (!comparison.missing_cases.empty() && next.conformance.empty())
    comparison.notes.push_back(fmt::format(absent, "conformance cases", "conform", "bench"));
  if (!base.benchmarks.empty() && next.benchmarks.empty() && next.unmeasured.empty())
    comparison.notes.push_back(fmt::format(absent, "benchmark rows", "bench", "conform"));

  const CompareOptions& options = comparison.options;
  const bool software = comparison.on_software();
  comparison.notes.push_back(fmt::format("The threshold is {:g}%.", 100 * options.threshold));
  if (software && !options.strict) {
    comparison.notes.push_back(
        fmt::format("A stored file from a software device cannot see drift, so only a row more than {:g} "
                    "times slower fails, or one twice as slow while the others hold.",
                    blind_ratio));
  }
  if (std::ranges::count(comparison.rows, Change::unsure, &Compared::change) > 0) {
    comparison.notes.push_back(
        fmt::format("To settle unsure rows, time both builds in pairs with `rainbench gate`{}.",
                    software ? "" : ", or measure both again on an idle machine"));
  }
  if (std::ranges::count(comparison.rows, Change::different, &Compared::change) > 0)
    comparison.notes.emplace_back("If the picture is meant to change, pass --allow-different.");
}

void enter_the_run(Ledger& ledger, const Comparison& comparison, const Results& next) {
  for (const Entry& entry : ledger_of(next).unjudged()) {
    // A run that did not finish fails by itself, and what it lacks of the base is missing.
    if (entry.kind != kinds::test && entry.kind != kinds::row) ledger.require(entry);
  }
  if (next.context.interrupted) ledger.fail({kinds::run, "end", "the new run was interrupted"});

  // Where there are rows, cases alone do not earn a pass.
  const bool has_rows = !comparison.rows.empty() || !next.unmeasured.empty();
  if (has_rows && ledger.verdict("").passed() &&
      std::ranges::none_of(comparison.rows, has_ratio, &Compared::change))
    ledger.fail({kinds::run, "times", "the files have no measured row in common"});
}

std::string comparison_summary(const Comparison& comparison, double threshold) {
  std::vector<Entry> entries;
  std::vector<Estimate> unsure;
  for (const Compared& row : comparison.rows) {
    entries.push_back({kinds::row, row.name, change_name(row.change)});
    if (row.change == Change::unsure) unsure.push_back(*row.ratio);
  }
  for (const Compared& shader : comparison.shaders)
    entries.push_back({kinds::shader, shader.name, change_name(shader.change)});
  if (entries.empty()) return "no new conformance failure; neither file has benchmarks";
  return describe(entries) + (comparison.rows.empty() ? "; nothing was timed" : doubt_of(unsure, threshold));
}

}  // namespace

std::vector<std::string> context_changes(const Context& base, const Context& next) {
  std::vector<std::string> changes;
  const auto note = [&](std::string_view what, const std::string& before, const std::string& after) {
    if (before != after) changes.push_back(fmt::format("{} changed from {} to {}", what, before, after));
  };
  const auto or_none = [](const std::string& text) { return text.empty() ? "none" : text; };
  note("driver", driver_label(base.device), driver_label(next.device));
  note("shaders", base.shader_hash, next.shader_hash);
  note("tuning", or_none(base.tuning), or_none(next.tuning));
  note("validation layer", base.validated ? "on" : "off", next.validated ? "on" : "off");
  // The first release records neither.
  if (!base.device.uuid.empty() && !next.device.uuid.empty()) {
    note("GPU", base.device.uuid, next.device.uuid);
    note("layers", or_none(join(base.layers, ", ")), or_none(join(next.layers, ", ")));
  }
  return changes;
}

std::string picture_difference(const std::string& name, const Evidence& base, const Evidence& next,
                               Comparison& comparison) {
  if (!comparison.pictures.differ(name, base, next)) return {};
  const double psnr = estimate_psnr(*base.sketch, *next.sketch, !comparison.options.ignore_alpha);
  const double bar = comparison.options.least_psnr.value_or(usual_picture_psnr);
  if (psnr >= bar) return {};
  return fmt::format(
      "its picture changed: the PSNR against the base's is about {:.0f} dB, and the bar {:g} dB", psnr, bar);
}

Comparison compare(const Results& base, const Results& next, const CompareOptions& options) {
  refuse_repeated_names(base, "the base file");
  refuse_repeated_names(next, "the new file");
  Comparison comparison{base.context, next.context, options};
  refuse_other_work(base, next, comparison);
  for (const std::string& change : context_changes(base.context, next.context))
    comparison.notes.push_back(fmt::format("The {}.", change));
  if (base.context.interrupted)
    comparison.notes.emplace_back("The base run was interrupted, so it may lack rows.");

  for (const Results* run : {&base, &next}) comparison.pictures.add_side(run->context);
  compare_rows(base, next, comparison);
  compare_cases(base, next, comparison);
  compare_shaders(base, next, comparison);
  if (!options.allow_different) comparison.pictures.enter(comparison.ledger);
  enter_the_run(comparison.ledger, comparison, next);

  note_advice(base, next, comparison);
  comparison.verdict = comparison.ledger.verdict(comparison_summary(comparison, options.threshold),
                                                 comparison.shaders.empty()
                                                     ? "the files have nothing in common"
                                                     : "the files have no figure of a shader in common");
  comparison.verdict.reason += comparison.pictures.not_compared();
  return comparison;
}

}  // namespace rainbench::reports
