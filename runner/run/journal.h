#pragma once

#include <filesystem>
#include <string_view>

#include "runner/task.h"

namespace rainbench {

// A line for each record, written as it arrives, so that the results outlive a supervisor that is killed.
inline constexpr const char* journal_name = "journal.log";

// Adds it to the results, where it replaces an earlier one of its name, and to the journal in the folder.
void add_to_journal(const Record& record, reports::Results& results, const std::filesystem::path& folder);

// What a journal's text holds, marked as interrupted. Throws InputError.
reports::Results replay_journal(std::string_view text);

// Reads a results file, or the journal that a killed run left. Throws InputError.
reports::Results read_results_or_journal(const std::filesystem::path& path);

}  // namespace rainbench
