#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rainbench {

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

bool any_matches(const std::vector<Pattern>& patterns, const std::string& name);

// The expression that matches this name alone.
std::string exact_pattern(std::string_view name);

}  // namespace rainbench
