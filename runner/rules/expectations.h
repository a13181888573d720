#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/rules/pattern.h"
#include "runner/task.h"

namespace rainbench {

using ExpectedStatuses = std::map<std::string, reports::Status, std::less<>>;

struct Expectations {
  ExpectedStatuses failures;  // Fail, Crash, Timeout or Flake
  std::vector<Pattern> skips;
  std::vector<Pattern> flakes;

  // Of each entry that concerns none of the names.
  void warn_of_strangers(const std::vector<std::string>& names) const;
  [[nodiscard]] bool skipped(const std::string& name) const { return any_matches(skips, name); }

  // Whether the outcome is news, and so is worth a second run.
  [[nodiscard]] bool surprised_by(const Outcome& outcome) const;

  // The outcome that stands for all of one name's, with the final status. A failure that is not listed
  // stands, however rare. A listed one that passes once among several runs is a Flake.
  [[nodiscard]] Outcome conclude(std::span<const Outcome> outcomes) const;
};

// Both skip blank lines and '#' comments, and throw InputError that starts with `file` and the line's number.
void parse_expected(std::string_view text, std::string_view file, ExpectedStatuses& statuses);  // name,Status
void parse_patterns(std::string_view text, std::string_view file, std::vector<Pattern>& patterns);

// The text that parse_expected reads.
std::string expected_text(const ExpectedStatuses& statuses);

}  // namespace rainbench
