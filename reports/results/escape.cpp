#include "reports/results/escape.h"

#include <algorithm>
#include <array>

#include "reports/results/file.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

// XML allows neither control characters nor U+FFFE and U+FFFF, and a terminal obeys the former.
std::string printable(std::string_view raw) {
  const bool ascii = std::ranges::all_of(raw, [](unsigned char byte) { return byte < 0x80; });
  const std::string text = ascii ? std::string(raw) : valid_utf8(raw);
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(rest[i]); };
    std::size_t barred = 0;
    if ((byte(0) < 0x20 && !is_one_of(rest[0], "\t\n\r")) || byte(0) == 0x7F) barred = 1;
    if (byte(0) == 0xC2 && byte(1) < 0xA0) barred = 2;
    if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) barred = 3;
    result += barred > 0 ? std::string_view("\uFFFD") : rest.substr(0, 1);
    rest.remove_prefix(std::max<std::size_t>(barred, 1));
  }
  return result;
}

std::string in_markup(char letter) {
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  const std::size_t special = std::string_view("&<>\"'").find(letter);
  return special < entities.size() ? entities.at(special) : std::string(1, letter);
}

}  // namespace

std::string printable_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(line, [](char letter) { return is_one_of(letter, "\t\n\r"); }, ' ');
  return line;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) escaped += in_markup(letter);
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char letter : printable_line(trim(text))) {
    if (is_one_of(letter, "\\`*_[]|~$#") || (escaped.empty() && is_one_of(letter, "-+="))) escaped += '\\';
    escaped += is_one_of(letter, "&<>") ? in_markup(letter) : std::string(1, letter);
  }
  return escaped;
}

std::string escape_csv(std::string_view text) {
  std::string field = printable_line(text);
  const std::string_view start = trim(field);
  if (!start.empty() && is_one_of(start.front(), "=+-@") && !read_number(start))
    field.insert(field.begin(), '\'');
  if (field.find_first_of(",;\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace rainbench::reports
