#include "support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "support/error.h"

namespace rainbench {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

// A name that was cut short is as near as one with a single slip.
std::size_t name_distance(std::string_view name, std::string_view candidate) {
  const std::string typed = to_lower(name);
  const std::string meant = to_lower(candidate);
  const std::size_t edits = edit_distance(typed, meant);
  return typed.size() > 2 && meant.starts_with(typed) ? std::min<std::size_t>(edits, 1) : edits;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) text.append(i > 0 ? separator : "").append(pieces[i]);
  return text;
}

std::optional<double> read_number(std::string_view text) {
  // strtod would also take blanks, a plus sign and hexadecimal.
  if (text.empty() || text.front() == '+' || text.find_first_of(" \t\n\v\f\rxX") != std::string_view::npos)
    return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const double value = std::strtod(terminated.c_str(), &end);
  const bool lost = errno == ERANGE && (value == 0 || std::isinf(value));
  if (lost || end != terminated.c_str() + terminated.size()) return std::nullopt;
  return value;
}

double parse_number(std::string_view text, std::string_view what) {
  std::string_view digits = trim(text);
  const bool power_of_two = digits.starts_with("2^");
  if (power_of_two) digits.remove_prefix(2);
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  const double number = read_number(digits).value_or(NAN);
  const double value = power_of_two ? std::exp2(number) : number;
  if (!std::isfinite(value)) throw InputError(fmt::format("{}: '{}' is not a finite number", what, text));
  return value;
}

std::uint32_t parse_whole(std::string_view text, std::string_view what, std::uint32_t min,
                          std::uint32_t max) {
  const double value = parse_number(text, what);
  if (value != std::floor(value) || value < min || value > max)
    throw InputError(fmt::format("{}: '{}' is not a whole number from {} to {}", what, text, min, max));
  return static_cast<std::uint32_t>(value);
}

std::string nearest_name(std::string_view name, std::span<const std::string> candidates) {
  const auto nearest = std::ranges::min_element(
      candidates, {}, [&](const std::string& candidate) { return name_distance(name, candidate); });
  return nearest == candidates.end() ? std::string() : *nearest;
}

void throw_unknown(std::string_view kind, std::string_view name, std::span<const std::string> candidates) {
  if (candidates.empty()) throw InputError(fmt::format("unknown {} '{}'; there are none", kind, name));
  constexpr std::size_t most_listed = 20;
  const std::string known =
      candidates.size() <= most_listed ? fmt::format(" (known: {})", join(candidates, ", ")) : "";
  const std::string nearest = nearest_name(name, candidates);
  // Beside the whole list, a far-fetched guess would only mislead.
  const bool plausible = name_distance(name, nearest) <= std::max<std::size_t>(2, name.size() / 3);
  const std::string guess = plausible || known.empty() ? fmt::format("; did you mean '{}'?", nearest) : "";
  throw InputError(fmt::format("unknown {} '{}'{}{}", kind, name, guess, known));
}

}  // namespace rainbench
