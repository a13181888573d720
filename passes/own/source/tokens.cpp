#include "passes/own/source/tokens.h"

#include <algorithm>
#include <cctype>
#include <memory>

#include "support/text.h"

namespace rainbench::own {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::size_t past(std::string_view text, std::string_view end, std::size_t from) {
  return std::min(text.find(end, from), text.size() - std::min(text.size(), end.size())) + end.size();
}

// To the end of its line, which a backslash joins to the next, or to a comment.
std::size_t line_length(std::string_view text, bool ends_at_comment) {
  bool quoted = false;
  for (std::size_t length = 1; length < text.size(); ++length) {
    const std::string_view rest = text.substr(length), before = text.substr(0, length);
    quoted ^= rest[0] == '"';
    if (rest[0] == '\n' && !before.ends_with('\\') && !before.ends_with("\\\r")) return length;
    if (ends_at_comment && !quoted && (rest.starts_with("//") || rest.starts_with("/*"))) return length;
  }
  return text.size();
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '#') return line_length(text, true);
  const bool number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  if (!number && !is_letter(text[0])) return 1;
  std::size_t length = 1;
  const auto goes_on = [&](char letter) {
    const bool exponent = (letter == '-' || letter == '+') && (text[length - 1] | ' ') == 'e';
    return is_letter(letter) || is_digit(letter) || (number && (letter == '.' || exponent));
  };
  while (length < text.size() && goes_on(text[length])) ++length;
  return length;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::min(length, text.size()))) {
    if (text.starts_with("//") || text.starts_with("/*")) {
      length = text[1] == '/' ? line_length(text, false) : past(text, "*/", 2);
    } else if (length = token_length(text); static_cast<unsigned char>(text[0]) > ' ') {
      words.push_back(text.substr(0, length));
    }
  }
  return words;
}

}  // namespace

bool Token::is_name() const { return is_letter(text[0]); }

std::vector<std::string_view> Token::directive() const {
  return text[0] == '#' ? words_of(text.substr(1)) : std::vector<std::string_view>();
}

Code::Code(std::string text) : text_(std::move(text)) {
  std::vector<bool> open;   // for each bracket, whether it belongs to a function
  std::string_view called;  // before the latest parenthesis: HLSL's "register" heads a block, and no function
  for (const std::string_view word : words_of(text_)) {
    if (word == "(") called = at(tokens_.size() - 1);
    if ((word == ")" || word == "}" || word == "]") && !open.empty()) open.pop_back();
    const bool in_function = !open.empty() && open.back();
    tokens_.push_back({word, open.empty(), in_function});
    if (word == "(" || word == "{" || word == "[")
      open.push_back(in_function || word == "(" || (at(tokens_.size() - 2) == ")" && called != "register") ||
                     to_lower(at(tokens_.size() - 2)).starts_with("sv_"));
  }
}

bool Code::has(std::string_view word, std::string_view next) const {
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    if (at(index) == word && (next.empty() || at(index + 1) == next)) return true;
  }
  return false;
}

void Code::replace(std::size_t index, std::string text) { edits_.emplace_back(index, std::move(text)); }

std::string Code::edited() const {
  auto edits = edits_;
  std::ranges::sort(edits);
  std::string result;
  std::size_t next = 0;
  for (const auto& [index, text] : edits) {
    const std::string_view token = at(index);
    const auto start = static_cast<std::size_t>(std::to_address(token.begin()) - text_.c_str());
    result.append(text_, next, start - next).append(text);
    next = start + token.size();
  }
  return result.append(text_, next);
}

}  // namespace rainbench::own
