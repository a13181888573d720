#include "cli/flags/selection.h"

#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "bench/rows.h"
#include "cli/console.h"
#include "cli/flags/config.h"
#include "passes/harness/settings.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {

namespace {

PCRE2_SPTR bytes_of(const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

struct Pattern::Compiled {
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code;
};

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
  compiled_ = std::make_shared<const Compiled>(
      Compiled{{pcre2_compile(bytes_of(limited), limited.size(), options, &error, &offset, nullptr),
                pcre2_code_free}});
  if (compiled_->code) return;
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  throw InputError(fmt::format("{}: '{}' is not a regular expression: {}", what, expression,
                               expression.starts_with('*') ? "'.*' matches anything, not '*'"
                                                           : reinterpret_cast<const char*>(message.data())));
}

bool Pattern::matches(const std::string& name) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int found =
      pcre2_match(compiled_->code.get(), bytes_of(name), name.size(), 0, 0, match.get(), nullptr);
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

Flag filter_flag() {
  return {"--filter", "REGEX", "Only the names that it matches; repeat for any of several", true};
}

std::vector<std::string> apply_filter(const Arguments& arguments, const std::vector<std::string>& names) {
  if (!arguments.has("--filter")) return names;
  std::vector<Pattern> patterns;
  for (const std::string& expression : arguments.all("--filter"))
    patterns.emplace_back(expression, "--filter");
  std::vector<std::string> kept = names;
  std::erase_if(kept, [&](const std::string& name) {
    return std::ranges::none_of(patterns, [&](const Pattern& pattern) { return pattern.matches(name); });
  });
  return kept;
}

void warn_of_unread_settings(const Arguments& arguments, const std::vector<std::string>& selected) {
  std::vector<const Pass*> passes;
  for (const Pass& pass : all_passes()) {
    // Every other case brings parameters of its own.
    const auto takes_settings = [&](const std::string& name) {
      return pass_of(name) == pass.name && (name.ends_with("/input") || name.ends_with("/soak") ||
                                            name.ends_with("/cold") || name.ends_with("/hot"));
    };
    const auto swept = [&](const std::string& name) {
      return pass_of(name) == pass.name && !bench::swept_parts(name).empty();
    };
    const bool played = pass.reads.timeline && arguments.has("--frames");
    if (played || std::ranges::any_of(selected, takes_settings) || std::ranges::any_of(selected, swept))
      passes.push_back(&pass);
  }
  for (const auto& [name, value] : unread_by(passes, read_config(arguments).settings))
    print_warning("no selected row or `input` case reads " + name);
}

void check_selection(const Arguments& arguments, const std::vector<std::string>& selected) {
  if (selected.empty()) return;
  const Settings settings = read_config(arguments).settings;
  for (const Pass& pass : all_passes()) {
    if (std::ranges::count(selected, pass.name, pass_of) > 0) check_settings(pass, settings);
  }
  warn_of_unread_settings(arguments, selected);
  for (const std::string& expression : arguments.all("--filter")) {
    const Pattern pattern(expression, "--filter");
    if (std::ranges::none_of(selected, [&](const std::string& name) { return pattern.matches(name); }))
      print_warning(fmt::format("--filter '{}' selects nothing", expression));
  }
}

reports::Shard parse_shard(std::string_view text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard: '{}' is not of the form I/N, as in 1/4", text));
  constexpr std::uint32_t most_shards = 10000;
  const std::uint32_t count = parse_whole(parts[1], "--shard's count", 1, most_shards);
  return {parse_whole(parts[0], "--shard's index", 1, count), count};
}

}  // namespace rainbench::cli
