#include "reports/verdict/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "reports/results/groups.h"
#include "reports/results/order.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/compare.h"
#include "reports/verdict/superseding.h"
#include "support/error.h"

namespace rainbench::reports {
namespace {

// One run has one frame that its shares are of.
std::string machine_of(const Context& context) {
  const bool usual = refresh_of(context) == refresh_of({});
  return (context.label.empty() ? "" : ", label " + context.label) +
         (usual ? "" : ", " + refresh_of(context));
}

std::string program_identity(const Context& context) {
  return fmt::format("{}, {}, version {}, commit {}{}", device_label(context.device),
                     driver_label(context.device), context.version, context.commit, machine_of(context));
}

std::string build_identity(const Context& context) {
  return fmt::format("{}, shaders {}{}", program_identity(context), shaders_label(context),
                     context.revision.empty() ? "" : ", revision " + context.revision);
}

std::string run_identity(const Context& context) {
  return fmt::format("{}, {} suite, seed {}", build_identity(context), context.suite, context.seed);
}

// Every shard measures the peak rates that its rows need, so those repeat. A faulty one is never dropped.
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

// Those of `more` whose keys are new.
template <typename Item, typename Key = std::identity>
void append_new(std::vector<Item>& items, const std::vector<Item>& more, Key key = {}) {
  for (const Item& item : more) {
    if (std::ranges::count(items, std::invoke(key, item), key) == 0) items.push_back(item);
  }
}

void join_contexts(Context& run, const Context& part) {
  run.date = std::min(run.date, part.date);
  run.interrupted = run.interrupted || part.interrupted;
  if (!part.suite.empty()) run.validated = part.validated && (run.validated || run.suite.empty());
  if (run.suite.empty()) std::tie(run.suite, run.seed) = std::tie(part.suite, part.seed);
  run.open.insert(run.open.end(), part.open.begin(), part.open.end());
  for (const auto& [shader, ran] : part.replacements) run.replacements[shader] |= ran;
  append_new(run.layers, part.layers);
  append_new(run.set, part.set);
  const auto list = [](std::string& names, const std::string& name, const char* gap) {
    if (names.find(name) == std::string::npos) names = join_filled({names, name}, gap);
  };
  list(run.device.uuid, part.device.uuid, " ");
  list(run.input, part.input, " and ");
  list(run.config, part.config, " and ");
}

void append_part(Results& run, const Results& part) {
  join_contexts(run.context, part.context);
  if (run.shaders.empty()) run.shaders = part.shaders;
  append_rows(run, part);
  run.conformance.insert(run.conformance.end(), part.conformance.begin(), part.conformance.end());
  append_new(run.pictures, part.pictures, &Picture::title);
}

// Why `part` cannot belong to `run`; empty if it can.
std::string clash(const Results& run, const Results& part) {
  const auto job = [](const BenchmarkRow& row) { return fmt::format("{} {}", pass_title(row), job_of(row)); };
  std::set<std::string> names;
  std::map<std::string, const BenchmarkRow*> jobs;
  for (const CaseResult& result : run.conformance) {
    // Every shard draws its passes' pictures.
    if (!is_picture_case(result.name)) names.insert(result.name);
  }
  for (const BenchmarkRow& row : run.benchmarks) {
    if (!measures_peak(row)) names.insert(row.name);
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
  return std::ranges::count_if(shard.conformance,
                               [](const CaseResult& result) { return !is_picture_case(result.name); });
}

// Why two shards are not of one run; empty if nothing shows that.
std::string mismatch(const Results& first, const Results& other) {
  if (first.context.selection != other.context.selection) return "they select different names";
  if (first.context.job != other.context.job) return "their parameters or input files differ";
  if (first.context.validated != other.context.validated) return "only one of them is validated";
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
  settle(run);
  return run;
}

// Adds to `later` what is left of `earlier`. False if there is nothing: `later` then repeats it.
bool absorb(Results& later, Results earlier) {
  const bool adds_shaders = verdict_of(earlier).only_compiled && later.shaders.empty();
  if (!share_out(later, earlier)) return false;
  if (!adds_shaders && earlier.conformance.empty() && earlier.benchmarks.empty() &&
      earlier.unmeasured.empty())
    return false;
  earlier.context.date = later.context.date;  // which places the whole among the others
  append_part(later, earlier);
  settle(later);
  return true;
}

// Compiling later must not hide how the last real run ended.
const Results* latest_of(const Runs& history) {
  const auto ran = std::find_if(history.rbegin(), history.rend(),
                                [](const Results* run) { return !verdict_of(*run).only_compiled; });
  return ran != history.rend() ? *ran : history.back();
}

// The same shards may come night after night. A run ends where one of its shards comes again, at a later
// date.
std::vector<std::vector<const ResultsFile*>> split_by_date(std::vector<const ResultsFile*> shards) {
  std::ranges::stable_sort(shards, {},
                           [](const ResultsFile* file) { return order_of(file->results.context).second; });
  std::vector<std::vector<const ResultsFile*>> runs(1);
  for (const ResultsFile* shard : shards) {
    const auto is_repeated = [&, &later = shard->results.context](const ResultsFile* file) {
      return file->results.context.shard.index == later.shard.index &&
             file->results.context.date != later.date;
    };
    if (std::ranges::any_of(runs.back(), is_repeated)) runs.emplace_back();
    runs.back().push_back(shard);
  }
  return runs;
}

}  // namespace

std::vector<Results> whole_runs(std::vector<ResultsFile> files) {
  for (const ResultsFile& file : files) refuse_repeated_names(file.results, "'" + file.name + "'");
  const auto split_of = [](const ResultsFile& file) {
    return fmt::format("{} of {}", file.results.context.shard.count, run_identity(file.results.context));
  };
  std::map<std::string, std::size_t> sharing;
  for (const ResultsFile& file : files) ++sharing[split_of(file)];
  const auto shard_set = [&](const ResultsFile& file) {
    const Context& context = file.results.context;
    if (context.shard.count == 1) return std::to_string(&file - files.data());
    // More files than shards may be several runs, such as a `conform` and a `bench`.
    if (sharing[split_of(file)] <= context.shard.count) return split_of(file);
    return fmt::format("{} {} {} {}", split_of(file), context.selection, context.job,
                       context.selection.empty() && dealt_cases(file.results) > 0);
  };
  std::vector<Results> wholes;
  for (const auto& alike : group_by(pointers_to(files), shard_set)) {
    for (const auto& shards : split_by_date(alike)) {
      wholes.push_back(join_shards(shards));
      for (const ResultsFile* shard : shards) files[shard - files.data()].results = {};  // to save memory
    }
  }
  std::ranges::stable_sort(wholes, {}, [](const Results& run) { return order_of(run.context); });
  return wholes;
}

std::vector<Results> join_builds(std::vector<Results> wholes) {
  // The last run of a build covers every name of those before it, so no other needs a look.
  std::map<std::string, std::size_t> last_of_build;
  std::set<std::size_t> absorbed;
  for (std::size_t i = 0; i < wholes.size(); ++i) {
    const std::size_t last =
        std::exchange(last_of_build.try_emplace(build_identity(wholes[i].context), i).first->second, i);
    if (last != i && absorb(wholes[i], wholes[last])) absorbed.insert(last);
  }
  std::vector<Results> runs;
  for (std::size_t i = 0; i < wholes.size(); ++i) {
    if (!absorbed.contains(i)) runs.push_back(std::move(wholes[i]));
  }
  return runs;
}

std::string device_identity(const Context& context) {
  return fmt::format("{}\n{}\n{}", device_label(context.device), context.device.driver, machine_of(context));
}

std::vector<Runs> by_device(const std::vector<Results>& runs) {
  return group_by(pointers_to(runs), [](const Results& run) { return device_identity(run.context); });
}

Runs latest_runs(const std::vector<Results>& runs) { return each(by_device(runs), latest_of); }

std::vector<StandingFailure> standing_failures(const std::vector<Results>& runs) {
  std::vector<StandingFailure> failures;
  for (Runs history : by_device(runs)) {
    const Results* latest = latest_of(history);
    std::erase_if(history, [&](const Results* run) {
      return program_identity(run->context) != program_identity(latest->context);
    });
    std::vector<std::vector<Entry>> open = unanswered(history);
    for (std::size_t i = 0; history[i] != latest; ++i) {
      if (!open[i].empty()) failures.push_back({history[i], std::move(open[i])});
    }
  }
  return failures;
}

Verdict fleet_verdict(const std::vector<Results>& runs) {
  const Runs latest = latest_runs(runs);
  const std::vector<StandingFailure> standing = standing_failures(runs);
  if (latest.size() == 1 && standing.empty()) return verdict_of(*latest[0]);

  Ledger ledger;
  std::size_t failed = 0;
  std::size_t compiled = 0;
  for (const Results* run : latest) {
    const Verdict verdict = verdict_of(*run);
    failed += verdict.passed() ? 0 : 1;
    compiled += verdict.only_compiled ? 1 : 0;
    if (verdict.passed()) ledger.tick({kinds::run, build_identity(run->context)});
  }
  if (failed > 0) {
    ledger.fail({kinds::run, "latest",
                 latest.size() == 1 ? verdict_of(*latest[0]).reason
                                    : fmt::format("{} of {} devices failed", failed, latest.size())});
  }
  if (!standing.empty()) {
    ledger.fail({kinds::run, "earlier",
                 fmt::format("{} failed, and no later one passes the same work",
                             counted(standing.size(), "earlier run"))});
  }
  std::string summary = counted(latest.size() - compiled, "device") + " passed";
  if (compiled > 0) summary += fmt::format(", {} only compiled for", compiled);
  if (compiled == latest.size()) summary = fmt::format("for {} devices; nothing was run or judged", compiled);
  Verdict verdict = ledger.verdict(summary);
  verdict.only_compiled = verdict.passed() && compiled == latest.size();
  return verdict;
}

}  // namespace rainbench::reports
