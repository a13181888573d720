#include "passes/own/manifest/reading.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace rainbench::own {

void require(bool holds, std::string_view wanted) {
  if (!holds) throw InputError(fmt::format("it must be {}", wanted));
}

void read_keys(const Json& object, const std::map<std::string, std::function<void(const Json&)>>& readers) {
  std::vector<std::string> known;
  known.reserve(readers.size());
  for (const auto& reader : readers) known.push_back(reader.first);
  require(object.is_object(), "an object, which may have the keys " + join(known, ", "));
  for (const auto& item : object.items()) {
    if (!readers.contains(item.key())) throw_unknown("key", item.key(), known);
    at_key(item.key(), [&] { readers.at(item.key())(item.value()); });
  }
}

std::string read_text(const Json& json, std::string_view what) {
  require(json.is_string() && !json.get<std::string>().empty() &&
              json.get<std::string>().find('\0') == std::string::npos,
          fmt::format("{}, in quotes", what));
  return json.get<std::string>();
}

Json without_nulls(Json object) {
  for (auto item = object.begin(); object.is_object() && item != object.end();)
    item = item->is_null() ? object.erase(item) : std::next(item);
  return object;
}

// A manifest may have been written on Windows.
std::filesystem::path read_path(const Json& json) {
  std::string text = read_text(json, "a file's path, relative to the manifest");
  std::ranges::replace(text, '\\', '/');
  return text;
}

double read_number(const Json& json, std::string_view wanted) {
  require(json.is_number() || json.is_boolean(), wanted);
  return json.is_boolean() ? static_cast<double>(json.get<bool>()) : json.get<double>();
}

Extent read_extent(const Json& json, std::string_view what) {
  const auto fits = [](const Json& side) {
    return side.is_number() && side >= 1 && side <= max_side && side == std::floor(side.get<double>());
  };
  require(
      json.is_array() && json.size() == 2 && std::ranges::all_of(json, fits),
      fmt::format("the width and height in pixels {}, each from 1 to {}, such as [16, 8]", what, max_side));
  return {json[0].get<std::uint32_t>(), json[1].get<std::uint32_t>()};
}

std::uint32_t read_whole(const Json& json, std::uint32_t least, std::uint32_t most) {
  require(json.is_number() && json >= least && json <= most && json == std::floor(json.get<double>()),
          fmt::format("a whole number from {} to {}", least, most));
  return json.get<std::uint32_t>();
}

bool read_flag(const Json& json) {
  require(json.is_boolean(), "true or false");
  return json.get<bool>();
}

std::size_t read_choice(const Json& json, std::string_view what, const std::vector<std::string>& choices) {
  const std::string name = read_text(json, "one of " + join(choices, ", "));
  const auto found = std::ranges::find(choices, name);
  if (found == choices.end()) throw_unknown(what, name, choices);
  return found - choices.begin();
}

Count read_count(const Json& json) {
  if (json.is_number()) return {static_cast<double>(read_whole(json, 0, UINT32_MAX))};
  constexpr std::string_view wanted = R"(a number, a parameter's name, or a product such as "6 * count")";
  constexpr std::size_t most_factors = 8;
  Count count;
  const std::vector<std::string> factors = split(read_text(json, wanted), '*');
  for (const std::string& factor : factors) {
    require(!factor.empty() && factors.size() <= most_factors, wanted);
    if (factor[0] >= '0' && factor[0] <= '9') {
      count.factor *= parse_whole(factor, "a factor", 0, UINT32_MAX);
    } else {
      require(factor == as_name(factor), wanted);
      count.names.push_back(factor);
    }
  }
  return count;
}

}  // namespace rainbench::own
