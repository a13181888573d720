#include "runner/run/journal.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/file.h"
#include "runner/output/errors.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/text.h"

namespace rainbench {
namespace {

template <class Entry>
void put_if_held(const Record& record, std::vector<Entry>& entries, std::string Entry::* key) {
  const auto* entry = std::get_if<Entry>(&record);
  if (entry == nullptr) return;
  const auto earlier = std::ranges::find(entries, entry->*key, key);
  (earlier == entries.end() ? entries.emplace_back() : *earlier) = *entry;
}

void enter_record(reports::Results& results, const Record& record) {
  if (const auto* context = std::get_if<reports::Context>(&record)) results.context = *context;
  put_if_held(record, results.conformance, &reports::CaseResult::name);
  put_if_held(record, results.unmeasured, &reports::UnmeasuredRow::name);
  put_if_held(record, results.benchmarks, &reports::BenchmarkRow::name);
  put_if_held(record, results.pictures, &reports::Picture::path);
  if (const auto* row = std::get_if<reports::BenchmarkRow>(&record))
    std::erase_if(results.unmeasured, [&](const auto& other) { return other.name == row->name; });
}

}  // namespace

void add_to_journal(const Record& record, reports::Results& results, const std::filesystem::path& folder) {
  enter_record(results, record);
  os::append_line(folder / journal_name, encode_record(record));
}

reports::Results replay_journal(std::string_view text) {
  if (!text.starts_with("context ")) throw InputError("it is not a journal");
  std::vector<std::string> lines = split(text, '\n');
  lines.pop_back();  // empty, or cut off by the kill
  reports::Results results;
  for (const std::string& line : lines) {
    if (!line.empty()) enter_record(results, decode_record(line));
  }
  results.context.interrupted = true;
  return results;
}

reports::Results read_results_or_journal(const std::filesystem::path& path) {
  const bool is_folder = std::filesystem::is_directory(path);
  if (is_folder || path.extension() != std::filesystem::path(journal_name).extension()) {
    const std::filesystem::path file = is_folder ? path / "results.json" : path;
    const std::filesystem::path journal = file.parent_path() / "unfinished-run" / journal_name;
    if (std::filesystem::exists(file) || !std::filesystem::exists(journal))
      return reports::read_results(file);
    throw InputError(fmt::format("there is no '{}'. A run that has not finished left '{}': give that instead",
                                 file.string(), journal.string()));
  }
  const std::string text = read_file(path, reports::max_results_bytes);
  reports::Results results =
      blaming(fmt::format("cannot read '{}'", path.string()), [&] { return replay_journal(text); });
  reports::place_pictures(results, std::filesystem::absolute(path).parent_path());
  return results;
}

}  // namespace rainbench
