#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "reports/results/results.h"

namespace rainbench::cli {

// A regular expression (PCRE2) that may match any part of a name.
class Pattern {
 public:
  // Throws InputError that starts with `what`.
  Pattern(const std::string& expression, std::string_view what);

  // Throws InputError if that takes too many steps.
  [[nodiscard]] bool matches(const std::string& name) const;
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Compiled;
  std::string text_;
  std::string what_;
  std::shared_ptr<const Compiled> compiled_;
};

// The expression that matches this name alone.
std::string exact_pattern(std::string_view name);

Flag filter_flag();  // --filter, repeatable

// The names that match any --filter, in order. May be empty.
std::vector<std::string> apply_filter(const Arguments& arguments, const std::vector<std::string>& names);

void warn_of_unread_settings(const Arguments& arguments, const std::vector<std::string>& selected);

// That, and warns of a --filter that selects nothing. Refuses a parameter that a selected pass refuses.
void check_selection(const Arguments& arguments, const std::vector<std::string>& selected);

// "lens" for "lens/tuned/...".
inline std::string pass_of(const std::string& name) { return name.substr(0, name.find('/')); }

// "I/N", from 1.
reports::Shard parse_shard(std::string_view text);

}  // namespace rainbench::cli
