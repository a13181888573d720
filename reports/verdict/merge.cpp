#include "reports/verdict/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "reports/results/groups.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/compare.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// One run has one frame that its shares are of.
std::string machine_of(const Context& context) {
  const bool usual = refresh_of(context) == refresh_of({});
  return (context.label.empty() ? "" : ", label " + context.label) +
         (usual ? "" : ", " + refresh_of(context));
}

std::string build_identity(const Context& context) {
  return fmt::format("{}, {}, version {}, commit {}, shaders {}{}", device_label(context.device),
                     driver_label(context.device), context.version, context.commit, shaders_label(context),
                     machine_of(context));
}

std::string run_identity(const Context& context) {
  return fmt::format("{}, {} suite, seed {}", build_identity(context), context.suite, context.seed);
}

// All that may decide an outcome, beside the build and the name.
std::string conditions_of(const Context& context) {
  return fmt::format("seed {}{}{}{}{}", context.seed, context.job.empty() ? "" : ", job " + context.job,
                     context.validated ? ", validated" : "",
                     context.device.uuid.empty() ? "" : ", GPU " + context.device.uuid,
                     context.layers.empty() ? "" : ", " + join(context.layers, " "));
}

// Every shard measures the ceilings that its rows need, so those repeat. A faulty one is never dropped.
void append_rows(Results& run, const Results& part) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < run.benchmarks.size(); ++i) places[run.benchmarks[i].name] = i;
  for (const BenchmarkRow& row : part.benchmarks) {
    if (!places.contains(row.name)) {
      run.benchmarks.push_back(row);
    } else if (!fault_of(row).empty()) {
      run.benchmarks[places[row.name]] = row;
    }
  }
  std::set<std::string> listed;
  for (const UnmeasuredRow& row : run.unmeasured) listed.insert(row.name);
  for (const UnmeasuredRow& row : part.unmeasured) {
    if (fails(row.status) || !listed.contains(row.name)) run.unmeasured.push_back(row);
  }
}

void append_part(Results& run, const Results& part) {
  run.context.date = std::min(run.context.date, part.context.date);
  run.context.interrupted = run.context.interrupted || part.context.interrupted;
  run.context.validated = run.context.validated || part.context.validated;
  for (const auto& [shader, ran] : part.context.replacements) run.context.replacements[shader] |= ran;
  for (const std::string& layer : part.context.layers) {
    if (std::ranges::count(run.context.layers, layer) == 0) run.context.layers.push_back(layer);
  }
  const auto list = [](std::string& names, const std::string& name, const char* gap) {
    if (names.find(name) == std::string::npos) names += (names.empty() ? "" : gap) + name;
  };
  list(run.context.device.uuid, part.context.device.uuid, " ");
  list(run.context.input, part.context.input, " and ");
  list(run.context.config, part.context.config, " and ");
  for (const std::string& setting : part.context.set) {
    if (std::ranges::count(run.context.set, setting) == 0) run.context.set.push_back(setting);
  }
  if (run.context.suite.empty()) {
    run.context.suite = part.context.suite;
    run.context.seed = part.context.seed;
  }
  if (run.shaders.empty()) run.shaders = part.shaders;
  append_rows(run, part);
  run.conformance.insert(run.conformance.end(), part.conformance.begin(), part.conformance.end());
  for (const Picture& picture : part.pictures) {
    if (std::ranges::count(run.pictures, picture.title, &Picture::title) == 0)
      run.pictures.push_back(picture);
  }
}

// Why `part` cannot belong to `run`; empty if it can.
std::string clash(const Results& run, const Results& part) {
  const auto job = [](const BenchmarkRow& row) { return fmt::format("{} {}", pass_title(row), job_of(row)); };
  std::set<std::string> names;
  std::map<std::string, const BenchmarkRow*> jobs;
  for (const CaseResult& result : run.conformance) {
    // Every shard draws its passes' pictures.
    if (!result.name.ends_with(picture_case(""))) names.insert(result.name);
  }
  for (const BenchmarkRow& row : run.benchmarks) {
    if (!is_ceiling(row)) names.insert(row.name);
    jobs[job(row)] = &row;
  }
  for (const CaseResult& result : part.conformance) {
    if (names.contains(result.name)) return fmt::format("it repeats {}", result.name);
  }
  for (const BenchmarkRow& row : part.benchmarks) {
    if (names.contains(row.name)) return fmt::format("it repeats {}", row.name);
    const std::string difference = jobs.contains(job(row)) ? workload_difference(*jobs[job(row)], row) : "";
    if (!difference.empty()) return fmt::format("in {}, {}", row.name, difference);
  }
  return {};
}

std::size_t dealt_cases(const Results& shard) {
  return std::ranges::count_if(
      shard.conformance, [](const CaseResult& result) { return !result.name.ends_with(picture_case("")); });
}

// Why two shards are not of one run; empty if nothing shows that.
std::string mismatch(const Results& first, const Results& other) {
  if (first.context.selection != other.context.selection) return "they select different names";
  if (first.context.job != other.context.job) return "their parameters or input files differ";
  // The first release records neither, but dealt out its cases in turn.
  const bool even =
      dealt_cases(first) - dealt_cases(other) <= 1 || first.context.interrupted || other.context.interrupted;
  return even ? "" : "they select different cases";
}

Results join_shards(std::vector<const ResultsFile*> shards) {
  const auto index_of = [](const ResultsFile* file) { return file->results.context.shard.index; };
  std::ranges::stable_sort(shards, {}, index_of);
  if (const auto twice = std::ranges::adjacent_find(shards, {}, index_of); twice != shards.end()) {
    throw InputError(fmt::format("shard {} is given twice, as '{}' and '{}'", index_of(*twice),
                                 twice[0]->name, twice[1]->name));
  }
  Results run{shards[0]->results.context};
  const std::uint32_t count = std::exchange(run.context.shard, {}).count;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == shards.size() || index_of(shards[i]) != i + 1) {
      throw InputError(fmt::format("shard {}/{} is missing from the run that '{}' belongs to ({})", i + 1,
                                   count, shards[0]->name, run_identity(run.context)));
    }
    std::string reason = clash(run, shards[i]->results);
    if (reason.empty()) reason = mismatch(shards[0]->results, shards[i]->results);
    if (!reason.empty()) {
      throw InputError(fmt::format("'{}' is not a shard of the same run as '{}': {}", shards[i]->name,
                                   shards[0]->name, reason));
    }
    append_part(run, shards[i]->results);
  }
  return run;
}

// One entry of any kind, as far as superseding goes.
struct Entry {
  bool fails = false;
  bool skipped = false;
  std::string conditions;
  const BenchmarkRow* row = nullptr;
  const CaseResult* result = nullptr;
};

std::map<std::string, Entry> entries_of(const Results& run) {
  std::map<std::string, Entry> entries;
  const auto add = [&](const auto& entry, bool failing) -> Entry& {
    return entries[entry.name] = {failing || entries[entry.name].fails, entry.status == Status::skip,
                                  entry.conditions.empty() ? conditions_of(run.context) : entry.conditions};
  };
  for (const Picture& picture : run.pictures) add(CaseResult{picture_case(picture.title)}, false);
  for (const CaseResult& result : run.conformance)
    add(result, fails(result.status) || is_unjudged(result)).result = &result;
  for (const UnmeasuredRow& row : run.unmeasured) add(row, fails(row.status) || is_unjudged(row));
  for (const BenchmarkRow& row : run.benchmarks) add(row, !fault_of(row).empty()).row = &row;
  return entries;
}

bool supersedes(const Entry& later, const Entry& earlier) {
  if (!earlier.fails || later.fails) return true;
  if (later.skipped || later.conditions != earlier.conditions) return false;
  // The first release records parameters only in rows, and in the notes of cases.
  if (later.result != nullptr && earlier.result != nullptr && !earlier.result->notes.empty())
    return !later.result->notes.empty() && later.result->notes.front() == earlier.result->notes.front();
  if (later.row == nullptr || earlier.row == nullptr) return true;
  if (earlier.row->sustained && !later.row->sustained) return false;
  const auto limit = [](const BenchmarkRow& row) {
    return row.budget && !row.budget->met ? row.budget->limit : HUGE_VAL;
  };
  return workload_difference(*earlier.row, *later.row).empty() &&
         (later.row->budget ? later.row->budget->limit : HUGE_VAL) <= limit(*earlier.row);
}

// Adds to `later` what only `earlier` covers, and the failures that `later` does not answer. False if there
// is nothing: `later` then repeats it.
bool absorb(Results& later, Results earlier) {
  const bool adds_shaders = verdict_of(earlier).only_compiled && later.shaders.empty();
  const std::map<std::string, Entry> theirs = entries_of(later);
  std::map<std::string, std::string> kept;  // with their conditions
  for (const auto& [name, entry] : entries_of(earlier)) {
    if (!theirs.contains(name) || !supersedes(theirs.at(name), entry)) kept[name] = entry.conditions;
  }
  const auto settle = [&](auto& old, auto& recent) {
    std::erase_if(old, [&](const auto& entry) { return !kept.contains(entry.name); });
    std::erase_if(recent, [&](const auto& entry) { return kept.contains(entry.name); });
    for (auto& entry : old) entry.conditions = kept.at(entry.name);
    // The context is about to stand for both runs.
    for (auto& entry : recent) entry.conditions = theirs.at(entry.name).conditions;
  };
  settle(earlier.conformance, later.conformance);
  settle(earlier.benchmarks, later.benchmarks);
  settle(earlier.unmeasured, later.unmeasured);
  if (!adds_shaders && earlier.conformance.empty() && earlier.benchmarks.empty() &&
      earlier.unmeasured.empty())
    return false;
  earlier.context.date = later.context.date;  // which places the whole in a trend
  append_part(later, earlier);
  return true;
}

}  // namespace

std::vector<Results> merge_runs(const std::vector<ResultsFile>& files) {
  for (const ResultsFile& file : files) refuse_repeated_names(file.results, "'" + file.name + "'");
  const auto split_of = [](const ResultsFile& file) {
    return fmt::format("{} of {}", file.results.context.shard.count, run_identity(file.results.context));
  };
  const auto shard_set = [&](const ResultsFile& file) {
    const Context& context = file.results.context;
    if (context.shard.count == 1) return std::to_string(&file - files.data());
    // More files than shards may be several runs, such as a `conform` and a `bench`.
    if (std::cmp_less_equal(std::ranges::count(files, split_of(file), split_of), context.shard.count))
      return split_of(file);
    return fmt::format("{} {} {} {}", split_of(file), context.selection, context.job,
                       context.selection.empty() && dealt_cases(file.results) > 0);
  };
  std::vector<Results> wholes;
  for (const auto& shards : group_by(pointers_to(files), shard_set)) wholes.push_back(join_shards(shards));
  std::ranges::stable_sort(wholes, {}, [](const Results& run) { return run.context.date; });

  // The last run of a build covers every name of those before it, so no other needs a look.
  std::vector<Results> runs;
  for (Results& whole : wholes) {
    const auto last = std::find_if(runs.rbegin(), runs.rend(), [&](const Results& run) {
      return build_identity(run.context) == build_identity(whole.context);
    });
    if (last != runs.rend() && absorb(whole, *last)) runs.erase(std::next(last).base());
    runs.push_back(std::move(whole));
  }
  return runs;
}

std::vector<History> by_device(const std::vector<Results>& runs) {
  return group_by(pointers_to(runs), [](const Results& run) {
    return fmt::format("{}\n{}\n{}", device_label(run.context.device), run.context.device.driver,
                       machine_of(run.context));
  });
}

std::vector<const Results*> latest_runs(const std::vector<Results>& runs) {
  std::vector<const Results*> latest;
  for (const History& history : by_device(runs)) {
    // Compiling later must not hide how the last real run ended.
    const auto ran = std::find_if(history.rbegin(), history.rend(),
                                  [](const Results* run) { return !verdict_of(*run).only_compiled; });
    latest.push_back(ran != history.rend() ? *ran : history.back());
  }
  return latest;
}

Verdict fleet_verdict(const std::vector<Results>& runs) {
  const std::vector<const Results*> latest = latest_runs(runs);
  if (latest.size() == 1) return verdict_of(*latest[0]);
  const auto failed =
      std::ranges::count_if(latest, [](const Results* run) { return !verdict_of(*run).passed; });
  if (failed > 0) return {false, fmt::format("{} of {} devices failed", failed, latest.size())};
  const std::size_t compiled =
      std::ranges::count_if(latest, [](const Results* run) { return verdict_of(*run).only_compiled; });
  const std::string passed = counted(latest.size() - compiled, "device") + " passed";
  if (compiled == 0) return {!latest.empty(), passed};
  if (compiled < latest.size()) return {true, fmt::format("{}, {} only compiled for", passed, compiled)};
  return {true, fmt::format("for {} devices; nothing was run or judged", compiled), true};
}

}  // namespace rainbench::reports
