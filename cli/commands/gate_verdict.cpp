#include "cli/commands/gate_verdict.h"

#include <fmt/core.h>

#include <algorithm>

#include "bench/gate/summary.h"
#include "cli/flags/own_passes.h"
#include "cli/suite/entries.h"
#include "reports/verdict/verdict.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

bool both_sides_have(const Arguments& arguments, const std::string& shader) {
  const auto file = [&](const char* flag) {
    const std::filesystem::path path =
        std::filesystem::path(arguments.text(flag).value_or("")) / (shader + ".spv");
    return arguments.has(flag) && std::filesystem::exists(path) ? read_file(path, UINT32_MAX) : flag;
  };
  return file("--shaders") == file("--base-shaders");
}

// Some of a pass's shaders serve only jobs that are no rows. To compare all its rows is the most a gate can
// do.
bool compared_a_whole_pass_with(const std::string& shader, const SideFacts& side,
                                const std::vector<bench::GateRow>& rows) {
  return std::ranges::any_of(all_passes(), [&](const Pass& pass) {
    const auto compared = std::ranges::count_if(rows, [&](const bench::GateRow& row) {
      return pass_of(row.name) == pass.name && has_ratio(row.judgement.change);
    });
    return std::ranges::count(pass.shaders, shader) > 0 && compared > 0 &&
           compared == std::ranges::count(side.rows, pass.name, pass_of);
  });
}

// What the user changed counts only in a row that both sides timed.
reports::Ledger ledger_of_the_change(const Arguments& arguments, const WorkerSides& sides,
                                     const std::vector<bench::GateRow>& rows) {
  namespace kinds = reports::kinds;
  const SideFacts& base = sides.facts(bench::Side::base);
  const SideFacts& changed = sides.facts(bench::Side::changed);
  reports::Ledger ledger;
  for (const reports::Entry& entry : given_entries(*changed.context)) {
    if (entry.kind == kinds::pass) {
      ledger.require(entry);
      ledger.require({kinds::timed_pass, entry.name, "was never compared"});
    } else if (!both_sides_have(arguments, entry.name)) {
      ledger.require({entry.kind, entry.name, "never ran in a compared row"});
    }
  }
  for (const auto& [shader, unused] : base.context.value_or(reports::Context()).replacements) {
    const auto ran = [&](const auto& row) { return row.second.replacements.contains(shader); };
    if (!changed.context->replacements.contains(shader) && std::ranges::none_of(base.evidence, ran))
      ledger.require({kinds::replacement, shader, "of the base never ran"});
  }
  for (const bench::GateRow& row : rows) {
    if (!changed.evidence.contains(row.name)) continue;
    const reports::Evidence& evidence = changed.evidence.at(row.name);
    if (evidence.judged_pass) ledger.tick({kinds::pass, pass_of(row.name)});
    // A row that fails says enough.
    if (!has_ratio(row.judgement.change) && !fails(row.judgement.change, false)) continue;
    ledger.tick({kinds::timed_pass, pass_of(row.name)});
    for (const std::string& shader : evidence.replacements) ledger.tick({kinds::replacement, shader});
  }
  return ledger;
}

// Gives the words that say so. A change of which nothing was compared still fails.
std::string excuse_shaders_without_rows(reports::Ledger& ledger, const Arguments& arguments,
                                        const SideFacts& side, const std::vector<bench::GateRow>& rows) {
  const auto ticked = [&](const auto& shader) {
    return ledger.is_ticked(reports::replacement_entry(shader.first));
  };
  if (arguments.has("--variant") || std::ranges::none_of(side.context->replacements, ticked)) return {};
  std::vector<std::string> excused;
  for (const reports::Entry& entry : ledger.unjudged()) {
    if (entry.kind != reports::kinds::replacement || !compared_a_whole_pass_with(entry.name, side, rows))
      continue;
    ledger.excuse(entry);
    excused.push_back(entry.name);
  }
  return excused.empty()
             ? ""
             : fmt::format("; no row runs {}, which only 'conform' can judge", join(excused, " or "));
}

}  // namespace

Likeness read_likeness(const Arguments& arguments) {
  return {read_bar(arguments), arguments.has("--allow-different")};
}

std::vector<std::string> notes_on(const Arguments& arguments, const WorkerSides& sides,
                                  const std::vector<bench::GateRow>& rows) {
  const SideFacts& base = sides.facts(bench::Side::base);
  const SideFacts& changed = sides.facts(bench::Side::changed);
  std::vector<std::string> notes;
  for (const auto& [row, difference] : sides.differences())
    notes.push_back(fmt::format("{} is timed although {}.", row, difference));
  if (std::ranges::any_of(
          rows, [](const bench::GateRow& row) { return row.judgement.change == reports::Change::different; }))
    notes.emplace_back("If the picture is meant to change, pass --allow-different.");
  if (arguments.has("--pass") && !arguments.has("--base-pass"))
    notes.emplace_back("Both sides run the manifests of --pass; --base-pass gives the base its own.");
  for (const reports::OwnPass& pass : changed.context->own_passes) {
    const auto same = [&](const reports::OwnPass& old) {
      return old.name == pass.name && old.shaders == pass.shaders;
    };
    if (arguments.has("--base-pass") && base.context && std::ranges::any_of(base.context->own_passes, same))
      notes.push_back(
          fmt::format("--base-pass leads to the very same shaders of {} as --pass does.", pass.name));
  }
  if (base.method != changed.method) {
    notes.push_back(fmt::format("Each side is timed in its own way, so ratios include that {}.",
                                reports::method_difference(base.method, changed.method)));
  }
  if (sides.by_cpu_time())
    notes.emplace_back("Times are the software driver's CPU time, summed over its threads.");
  if (sides.used_host_clock())
    notes.emplace_back("Timestamps were not usable: some times are by the host's clock.");
  return notes;
}

reports::Verdict verdict_on(const Arguments& arguments, const WorkerSides& sides,
                            const std::vector<bench::GateRow>& rows, double threshold) {
  const SideFacts& changed = sides.facts(bench::Side::changed);
  const Likeness likeness = read_likeness(arguments);
  reports::Ledger ledger = ledger_of_the_change(arguments, sides, rows);
  if (!likeness.allow_different) sides.pictures().enter(ledger);
  const std::string excused = excuse_shaders_without_rows(ledger, arguments, changed, rows);
  reports::Verdict verdict = bench::gate_verdict(rows, threshold, arguments.has("--strict"), ledger);
  verdict.reason += excused + sides.pictures().not_compared() + bars_of(*changed.context);
  if (sides.pictures().any_compared() && !likeness.allow_different) {
    verdict.reason += fmt::format(" (pictures against the base's: {})",
                                  likeness.pictures.is_users()
                                      ? likeness.pictures.text()
                                      : fmt::format("a PSNR of at least {} dB", reports::usual_picture_psnr));
  }
  return verdict;
}

}  // namespace rainbench::cli
