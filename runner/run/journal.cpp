#include "runner/run/journal.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {
namespace {

template <class Entry>
void put_by_name(std::vector<Entry>& entries, const Entry& entry) {
  const auto earlier = std::ranges::find(entries, entry.name, &Entry::name);
  (earlier == entries.end() ? entries.emplace_back() : *earlier) = entry;
}

void enter_record(reports::Results& results, const Record& record) {
  if (const auto* context = std::get_if<reports::Context>(&record)) results.context = *context;
  if (const auto* result = std::get_if<reports::CaseResult>(&record))
    put_by_name(results.conformance, *result);
  if (const auto* row = std::get_if<reports::UnmeasuredRow>(&record)) put_by_name(results.unmeasured, *row);
  if (const auto* row = std::get_if<reports::BenchmarkRow>(&record)) {
    std::erase_if(results.unmeasured,
                  [&](const reports::UnmeasuredRow& other) { return other.name == row->name; });
    put_by_name(results.benchmarks, *row);
  }
  if (const auto* picture = std::get_if<reports::Picture>(&record)) {
    std::erase_if(results.pictures,
                  [&](const reports::Picture& other) { return other.path == picture->path; });
    results.pictures.push_back(*picture);
  }
}

reports::Results read_finished_results(const std::filesystem::path& file) {
  const std::filesystem::path journal = file.parent_path() / "unfinished-run" / Journal::file_name;
  if (!std::filesystem::exists(file) && std::filesystem::exists(journal)) {
    throw InputError(fmt::format("there is no '{}'. A run that has not finished left '{}': give that instead",
                                 file.string(), journal.string()));
  }
  return reports::read_results(file);
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const reports::Context& context)
    : log_(folder / file_name) {
  add(context);
}

void Journal::add(const Record& record) {
  enter_record(results_, record);
  log_.append(encode_record(record));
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
  if (std::filesystem::is_directory(path)) return read_finished_results(path / "results.json");
  if (path.extension() != std::filesystem::path(Journal::file_name).extension())
    return read_finished_results(path);
  const std::string text = read_file(path, reports::max_results_bytes);
  try {
    reports::Results results = replay_journal(text);
    reports::place_pictures(results, std::filesystem::absolute(path).parent_path());
    return results;
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read '{}': {}", path.string(), error.what()));
  }
}

}  // namespace rainbench
