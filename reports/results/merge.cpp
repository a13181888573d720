#include "reports/results/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/results/groups.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/tables/units.h"
#include "reports/verdict/compare.h"
#include "reports/verdict/verdict.h"
#include "support/error.h"

namespace rainbench::reports {
namespace {

std::string build_identity(const Context& context) {
  return fmt::format("{}, {}, version {}, commit {}, shaders {}", device_label(context.device),
                     driver_label(context.device), context.version, context.commit, context.shader_hash);
}

std::string run_identity(const Context& context) {
  return fmt::format("{}, {} suite, seed {}", build_identity(context), context.suite, context.seed);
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
    if (const std::string reason = clash(run, shards[i]->results); !reason.empty()) {
      throw InputError(fmt::format("'{}' is not a shard of the same run as '{}': {}", shards[i]->name,
                                   shards[0]->name, reason));
    }
    append_part(run, shards[i]->results);
  }
  return run;
}

// Adds what only `earlier` covers to `later`. False if there is nothing: `later` then repeats it.
bool absorb(Results& later, Results earlier) {
  std::set<std::string> names;
  for (const CaseResult& result : later.conformance) names.insert(result.name);
  for (const BenchmarkRow& row : later.benchmarks) names.insert(row.name);
  for (const UnmeasuredRow& row : later.unmeasured) names.insert(row.name);
  for (const Picture& picture : later.pictures) names.insert(picture_case(picture.title));
  const auto is_repeated = [&](const auto& entry) { return names.contains(entry.name); };
  std::erase_if(earlier.conformance, is_repeated);
  std::erase_if(earlier.benchmarks, is_repeated);
  std::erase_if(earlier.unmeasured, is_repeated);
  if (earlier.conformance.empty() && earlier.benchmarks.empty() && earlier.unmeasured.empty()) return false;
  earlier.context.date = later.context.date;  // which places the whole in a trend
  append_part(later, earlier);
  return true;
}

}  // namespace

std::vector<Results> merge_runs(const std::vector<ResultsFile>& files) {
  const auto shard_set = [&](const ResultsFile& file) {
    const Context& context = file.results.context;
    if (context.shard.count == 1) return std::to_string(&file - files.data());
    return fmt::format("{} of {}", context.shard.count, run_identity(context));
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
    return fmt::format("{}\n{}", device_label(run.context.device), run.context.device.driver);
  });
}

}  // namespace rainbench::reports
