#include "runner/run/stored.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/order.h"
#include "reports/results/units.h"
#include "reports/verdict/merge.h"
#include "runner/output/console.h"
#include "runner/plan/fit.h"
#include "runner/run/journal.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace rainbench {
namespace {

Words results_below(const std::filesystem::path& folder) try {
  namespace fs = std::filesystem;
  Words files;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const fs::path& path = entry->path();
    const std::string name = path.filename().string();
    if (name == "unfinished-run") print_warning(fmt::format("'{}' is left out", path.string()));
    if (name.starts_with('.') || name.starts_with("unfinished-")) {
      entry.disable_recursion_pending();
    } else if (path.extension() == ".json" && name != FitPlan::file_name && !entry->is_directory()) {
      files.push_back(path.string());
    }
  }
  if (files.empty()) throw InputError(fmt::format("'{}' holds no results file", folder.string()));
  std::ranges::sort(files);
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(fmt::format("cannot list '{}': {}", folder.string(), error.what()));
}

reports::Results read_dated_run(const std::string& name) {
  reports::Results results = read_results_or_journal(name);
  reports::refuse_repeated_names(results, "'" + name + "'");
  const reports::Context& context = results.context;
  for (const std::string& date :
       {context.date, context.revision_date.empty() ? context.date : context.revision_date}) {
    if (!reports::instant_of(date))
      throw InputError(fmt::format("'{}' has no place in time: '{}' is no ISO 8601 date", name, date));
  }
  return results;
}

}  // namespace

reports::Chronicle read_stored_runs(const Words& names) {
  Words files;
  for (const std::string& name : names) {
    std::error_code unreadable;
    extend(files, std::filesystem::is_directory(name, unreadable) ? results_below(name) : Words{name});
  }
  reports::Chronicle chronicle;
  std::vector<reports::ResultsFile> shards;
  Words faults(files.size());
  constexpr std::size_t at_once = 8;  // a whole run takes megabytes
  for (std::size_t first = 0; first < files.size(); first += at_once) {
    std::vector<reports::Results> batch(std::min(at_once, files.size() - first));
    parallel_for(batch.size(), [&](std::size_t i) {
      try {
        batch[i] = read_dated_run(files[first + i]);
      } catch (const InputError& error) {
        faults[first + i] = error.what();
      }
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (batch[i].context.shard.count > 1) {
        shards.push_back({files[first + i], std::move(batch[i])});
      } else if (faults[first + i].empty()) {
        chronicle.add(batch[i]);
      }
    }
  }
  std::erase(faults, "");
  if (!faults.empty()) {
    throw InputError(fmt::format("{} of {} cannot be used, so nothing is judged:\n{}", faults.size(),
                                 reports::counted(files.size(), "file"), join(faults, "\n")));
  }
  for (const reports::Results& run : reports::whole_runs(std::move(shards))) chronicle.add(run);
  return chronicle;
}

}  // namespace rainbench
