#include "runner/rules/pattern.h"

#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace rainbench {
namespace {

PCRE2_SPTR bytes_of(const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

Pattern::Pattern(const std::string& expression, std::string_view what) : text_(expression), what_(what) {
  constexpr std::size_t longest = 2000;
  if (expression.size() > longest) {
    throw InputError(fmt::format("{}: the expression is over the limit of {} characters", what, longest));
  }
  // With these it reads JavaScript's expressions too.
  constexpr std::uint32_t options = PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF;
  // Backtracking can take years. No sound expression needs this many steps for a name.
  const std::string limited = "(*LIMIT_MATCH=20000)" + expression;
  int error = 0;
  std::size_t offset = 0;
  code_.reset(pcre2_compile(bytes_of(limited), limited.size(), options, &error, &offset, nullptr),
              pcre2_code_free);
  if (code_) return;
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  throw InputError(fmt::format("{}: '{}' is not a regular expression: {}", what, expression,
                               expression.starts_with('*') ? "'.*' matches anything, not '*'"
                                                           : reinterpret_cast<const char*>(message.data())));
}

bool Pattern::matches(const std::string& name) const {
  const std::shared_ptr<pcre2_match_data> match(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int found = pcre2_match(code_.get(), bytes_of(name), name.size(), 0, 0, match.get(), nullptr);
  if (found >= PCRE2_ERROR_NOMATCH) return found != PCRE2_ERROR_NOMATCH;
  throw InputError(fmt::format("{}: '{}' takes too many steps to match '{}': avoid a repeat within a repeat",
                               what_, text_, name));
}

std::string exact_pattern(std::string_view name) {
  constexpr std::string_view special = R"(\^$.|?*+()[]{})";
  std::string expression = "^";
  for (const char letter : name) {
    if (special.find(letter) != std::string_view::npos) expression += '\\';
    expression += letter;
  }
  return expression + '$';
}

bool any_matches(const std::vector<Pattern>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(name); });
}

}  // namespace rainbench
