#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/lists.h"

namespace rainbench {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

// Keeps empty pieces, and trims each.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);

// The whole of `text` as a decimal number, "inf" or "nan"; nothing if a double cannot hold it. It stands in
// for std::from_chars, which libc++ lacks for doubles.
std::optional<double> read_number(std::string_view text);

// The whole of `text` as a finite number. Throws InputError that starts with `what`.
double parse_number(std::string_view text, std::string_view what);

// The same for a whole number in a range.
std::uint32_t parse_whole(std::string_view text, std::string_view what, std::uint32_t min, std::uint32_t max);

// The candidate with the fewest edits from `name`; empty if there are none.
std::string nearest_name(std::string_view name, std::span<const std::string> candidates);

// Throws InputError: "unknown pass 'lense'; did you mean 'lens'? (known: ...)".
[[noreturn]] void throw_unknown(std::string_view kind, std::string_view name,
                                std::span<const std::string> candidates);

// The item whose `name_of` is `name`. Throws as throw_unknown().
template <class NameOf = std::identity>
const auto& find_named(const auto& items, std::string_view kind, std::string_view name, NameOf name_of = {}) {
  const auto found = std::ranges::find(items, name, name_of);
  if (found != items.end()) return *found;
  throw_unknown(kind, name,
                mapped(items, [&](const auto& item) { return std::string(std::invoke(name_of, item)); }));
}

}  // namespace rainbench
