#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "reports/results/results.h"

namespace rainbench::cli {

// A regular expression (ECMAScript) that may match any part of a name.
class Pattern {
 public:
  // Throws InputError that starts with `what`.
  Pattern(const std::string& expression, std::string_view what);

  [[nodiscard]] bool matches(const std::string& name) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

// The expression that matches this name alone.
std::string exact_pattern(std::string_view name);

Flag filter_flag();  // --filter, repeatable

// The names that match any --filter, in order. May be empty.
std::vector<std::string> apply_filter(const Arguments& arguments, const std::vector<std::string>& names);

// "I/N", from 1.
reports::Shard parse_shard(std::string_view text);

}  // namespace rainbench::cli
