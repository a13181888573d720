#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "reference/params/settings.h"

namespace rainbench {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// A number, a list of numbers, a truth value or a word.
inline Json value_json(const Parameter& parameter) {
  const Json parsed =
      Json::parse(parameter.components > 1 ? '[' + parameter.value + ']' : parameter.value, nullptr, false);
  return parsed.is_discarded() ? Json(parameter.value) : parsed;
}

}  // namespace rainbench
