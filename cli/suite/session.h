#pragma once

#include <filesystem>
#include <map>

#include "cli/suite/journal.h"
#include "cli/suite/plan.h"

namespace rainbench::cli {

// Carries out a plan: runs each name, runs surprises again, and journals the conclusions.
class Session {
 public:
  Session(const Plan& plan, const std::filesystem::path& folder);

  void run();

  // What has finished, even if run() threw.
  [[nodiscard]] reports::Results results() const;

  // As expectations, these would let the same results pass.
  [[nodiscard]] ExpectedStatuses failures() const;

 private:
  void soak();
  // The others are entered as skipped.
  std::vector<std::string> unskipped(const std::string& task, const std::vector<std::string>& names);
  void run_task(const std::string& task, const std::vector<std::string>& names, std::uint32_t repeats);
  void run_round(const std::string& task, const std::vector<std::string>& names, const std::string& label,
                 std::uint32_t jobs = 1);
  // Enters it, prints it after `place`, and stops a run that is to fail fast.
  void report(const std::string& task, const Attempt& attempt, const std::string& place);
  Attempt enter(std::string_view task, const Attempt& attempt);
  [[nodiscard]] Record to_record(std::string_view task, const Attempt& outcome) const;

  void fit();

  const Plan* plan_;
  std::filesystem::path folder_;
  reports::Context context_;
  Journal journal_;
  std::map<std::string, std::vector<Attempt>> attempts_;
  bool stopped_early_ = false;
};

}  // namespace rainbench::cli
