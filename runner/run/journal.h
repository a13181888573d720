#pragma once

#include <filesystem>
#include <string_view>

#include "runner/task.h"
#include "support/os/folders.h"

namespace rainbench {

// The results so far, on disk as each arrives, so that they outlive a supervisor that is killed.
class Journal {
 public:
  static constexpr std::string_view file_name = "journal.log";

  Journal(const std::filesystem::path& folder, const reports::Context& context);

  // A later record replaces an earlier one of the same name.
  void add(const Record& record);

  [[nodiscard]] const reports::Results& results() const { return results_; }

 private:
  os::LineLog log_;
  reports::Results results_;
};

// What a journal's text holds, marked as interrupted. Throws InputError.
reports::Results replay_journal(std::string_view text);

// Reads a results file, or the journal that a killed run left. Throws InputError.
reports::Results read_results_or_journal(const std::filesystem::path& path);

}  // namespace rainbench
