#pragma once

#include <fmt/core.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "passes/own/manifest/keys.h"
#include "passes/own/manifest/manifest.h"

// The kinds of value that a manifest has. Each throws InputError that says what the value must be.
namespace rainbench::own {

using Json = nlohmann::json;

inline constexpr std::size_t most_of_a_kind = 32;  // steps, images, buffers, parameters or folders

void require(bool holds, std::string_view wanted);
// Hands each key's value to its reader.
void read_keys(const Json& object, const std::map<std::string, std::function<void(const Json&)>>& readers);
// A null stands for what is still to be filled in.
Json without_nulls(Json object);

template <class Read>
auto read_map(const Json& object, std::string_view example, Read read) {
  require(object.is_object(), fmt::format("an object, such as {}", example));
  std::map<std::string, decltype(read(object))> entries;
  for (const auto& item : object.items())
    entries[item.key()] = at_key(item.key(), [&] { return read(item.value()); });
  return entries;
}

std::string read_text(const Json& json, std::string_view what);
std::filesystem::path read_path(const Json& json);
double read_number(const Json& json, std::string_view wanted = "a number, true or false");
std::uint32_t read_whole(const Json& json, std::uint32_t least, std::uint32_t most);
bool read_flag(const Json& json);
// The place of the one that it is.
std::size_t read_choice(const Json& json, std::string_view what, const std::vector<std::string>& choices);
Extent read_extent(const Json& json, std::string_view what);
Count read_count(const Json& json);
StepEntry read_step(const Json& json);

}  // namespace rainbench::own
