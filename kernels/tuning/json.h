#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rainbench::kernels {

// As much of JSON as a tuning file needs, so that a game needs no library for it.
struct JsonValue {
  enum class Kind { word, string, list, object };  // a word is a number, true, false or null

  Kind kind = Kind::word;
  std::string_view written;  // its part of the text that was read
  std::string string;        // in UTF-8
  std::vector<JsonValue> items;
  std::string key;  // in an object

  // Null if this is no object, or lacks the key.
  [[nodiscard]] const JsonValue* find(std::string_view name) const;
};

// Takes comments and a byte-order mark. Throws InputError, also for a repeated key, and for far more nesting
// or entries than a tuning has.
JsonValue read_json(std::string_view text);

}  // namespace rainbench::kernels
