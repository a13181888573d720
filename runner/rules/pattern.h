#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;  // NOLINT(readability-identifier-naming): PCRE2 fixes the name.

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
  std::string text_;
  std::string what_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

bool any_matches(const std::vector<Pattern>& patterns, const std::string& name);

// The expression that matches this name alone.
std::string exact_pattern(std::string_view name);

}  // namespace rainbench
