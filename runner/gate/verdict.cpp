#include "runner/gate/gate.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/verdict/verdict.h"
#include "runner/plan/plan.h"
#include "support/files.h"

namespace rainbench {
namespace {

bool both_sides_have(const GateRequest& gate, const std::string& shader) {
  const auto code_in = [&](const std::optional<std::string>& folder) {
    const std::filesystem::path path = std::filesystem::path(folder.value_or("")) / (shader + ".spv");
    return folder && std::filesystem::exists(path) ? read_file(path, UINT32_MAX) : "";
  };
  const std::string base = code_in(gate.base_shader_folder);
  return !base.empty() && base == code_in(gate.request.shader_folder);
}

// None for a row that only the base has.
const Pass* pass_of(const bench::GateRow& row, const Tasks& ours) {
  const auto task = std::ranges::find(ours, row.name, &Task::name);
  return task != ours.end() ? task->pass : nullptr;
}

// Some of a pass's shaders serve only jobs that are no rows. To compare all its rows is the most a gate can
// do.
bool compared_a_whole_pass_with(const std::string& shader, const GateResult& result) {
  return std::ranges::any_of(all_passes(), [&](const Pass& pass) {
    const auto compared = std::ranges::count_if(result.rows, [&](const bench::GateRow& row) {
      return pass_of(row, result.ours) == &pass && has_ratio(row.judgement.change);
    });
    return std::ranges::count(pass.shaders, shader) > 0 && compared > 0 &&
           compared == std::ranges::count(result.ours, &pass, &Task::pass);
  });
}

// What the user changed counts only in a row that both sides timed.
reports::Ledger ledger_of_the_change(const GateResult& result) {
  namespace kinds = reports::kinds;
  const auto& [gate, sides, ours, rows] = result;
  const GateSide &base = sides.base, &changed = sides.changed;
  reports::Ledger ledger;
  for (const reports::Entry& entry : given_entries(*changed.context)) {
    if (entry.kind == kinds::pass) {
      ledger.require(entry);
      ledger.require({kinds::timed_pass, entry.name, "was never compared"});
    } else if (!both_sides_have(gate, entry.name)) {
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
    if (evidence.judged_pass) ledger.tick({kinds::pass, pass_of(row, ours)->name});
    // A row that fails says enough.
    if (!has_ratio(row.judgement.change) && !fails(row.judgement.change, false)) continue;
    ledger.tick({kinds::timed_pass, pass_of(row, ours)->name});
    for (const std::string& shader : evidence.replacements) ledger.tick({kinds::replacement, shader});
  }
  return ledger;
}

// Gives the words that say so. A change of which nothing was compared still fails.
std::string excuse_shaders_without_rows(reports::Ledger& ledger, const GateResult& result) {
  const auto ticked = [&](const auto& shader) {
    return ledger.is_ticked(reports::replacement_entry(shader.first));
  };
  if (!result.gate.request.options.suite.variants.empty() ||
      std::ranges::none_of(result.sides.changed.context->replacements, ticked))
    return {};
  Words excused;
  for (const reports::Entry& entry : ledger.unjudged()) {
    if (entry.kind != reports::kinds::replacement || !compared_a_whole_pass_with(entry.name, result))
      continue;
    ledger.excuse(entry);
    excused.push_back(entry.name);
  }
  if (excused.empty()) return {};
  return fmt::format("; no row runs {}, which only 'conform' can judge", join(excused, " or "));
}

}  // namespace

Words GateResult::notes() const {
  const GateSide &base = sides.base, &changed = sides.changed;
  Words notes;
  for (const auto& [row, difference] : sides.differences)
    notes.push_back(fmt::format("{} is timed although {}.", row, difference));
  if (std::ranges::any_of(
          rows, [](const bench::GateRow& row) { return row.judgement.change == reports::Change::different; }))
    notes.emplace_back("If the picture is meant to change, pass --allow-different.");
  if (!gate.request.manifests.empty() && gate.base_manifests.empty())
    notes.emplace_back("Both sides run the manifests of --pass; --base-pass gives the base its own.");
  for (const reports::OwnPass& pass : changed.context->own_passes) {
    const auto same = [&](const reports::OwnPass& old) {
      return old.name == pass.name && old.shaders == pass.shaders;
    };
    if (!gate.base_manifests.empty() && base.context && std::ranges::any_of(base.context->own_passes, same))
      notes.push_back(
          fmt::format("--base-pass leads to the very same shaders of {} as --pass does.", pass.name));
  }
  if (base.method != changed.method) {
    notes.push_back(fmt::format("The ratios may reflect that {}.",
                                reports::method_difference(base.method, changed.method)));
  }
  if (sides.by_cpu_time)
    notes.emplace_back("Times are the software driver's CPU time, summed over its threads.");
  if (sides.used_host_clock)
    notes.emplace_back("Timestamps were not usable: some times are by the host's clock.");
  return notes;
}

reports::Verdict GateResult::verdict() const {
  reports::Ledger ledger = ledger_of_the_change(*this);
  if (!gate.allow_different) sides.pictures.enter(ledger);
  const std::string excused = excuse_shaders_without_rows(ledger, *this);
  reports::Verdict verdict = bench::gate_verdict(rows, gate.threshold, gate.strict, ledger);
  verdict.reason += excused + sides.pictures.not_compared() + bars_of(*sides.changed.context);
  if (sides.pictures.any_compared() && !gate.allow_different) {
    const std::string usual = fmt::format("a PSNR of at least {} dB", reports::usual_picture_psnr);
    const Bar& bar = gate.request.bar;
    verdict.reason += fmt::format(" (pictures against the base's: {})", bar.is_users() ? bar.text() : usual);
  }
  return verdict;
}

}  // namespace rainbench
