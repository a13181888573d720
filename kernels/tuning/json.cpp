#include "kernels/tuning/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "support/error.h"
#include "support/text.h"

namespace rainbench::kernels {
namespace {

// Empty for what is no character.
std::string utf8_of(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return {};
  const int count = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  std::string bytes(count, '\0');
  for (int i = count - 1; i > 0; --i, code >>= 6) bytes[i] = static_cast<char>(0x80 | (code & 0x3f));
  bytes[0] = static_cast<char>(0xff00 >> count | code);
  return bytes;
}

class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : text_(text), rest_(text) {}

  JsonValue whole() {
    take("\xEF\xBB\xBF");
    JsonValue root = value(0);
    skip_blanks();
    require(rest_.empty(), "the end of the file");
    return root;
  }

 private:
  static constexpr int most_depth = 4;
  static constexpr std::size_t most_entries = 64;

  void require(bool found, std::string_view expected) const {
    if (found) return;
    const auto line = 1 + std::ranges::count(text_.substr(0, text_.size() - rest_.size()), '\n');
    throw InputError(fmt::format("it is not JSON in UTF-8: expected {} in line {}", expected, line));
  }

  std::string_view take_bytes(std::size_t most) {
    const std::string_view taken = rest_.substr(0, most);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(std::string_view start) { return rest_.starts_with(start) && !take_bytes(start.size()).empty(); }

  void skip_blanks() {
    for (;;) {
      take_bytes(rest_.find_first_not_of(" \t\r\n"));
      if (take("//")) {
        take_bytes(rest_.find_first_of("\r\n"));
      } else if (take("/*")) {
        take_bytes(rest_.find("*/"));
        require(take("*/"), "the end of a comment");
      } else {
        return;
      }
    }
  }

  bool take_sign(std::string_view sign) {
    skip_blanks();
    return take(sign);
  }

  std::uint32_t four_digits() {
    const std::string digits(take_bytes(4));
    require(digits.size() == 4 && digits.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos,
            "four hexadecimal digits");
    return std::stoul(digits, nullptr, 16);
  }

  std::string escaped_character() {
    if (!take("u")) {
      const std::size_t known = std::string_view("\"\\/bfnrt").find(take_bytes(1));
      require(known != std::string_view::npos, "an escape");
      return {"\"\\/\b\f\n\r\t"[known]};
    }
    std::uint32_t code = four_digits();
    if (code >> 10 == 0xd800 >> 10 && take("\\u")) {
      const std::uint32_t low = four_digits();
      if (low >> 10 == 0xdc00 >> 10) code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    return utf8_of(code);
  }

  // Empty unless the bytes are the one spelling of what they decode to.
  std::string plain_character() {
    const auto first = static_cast<unsigned char>(rest_.front());
    const std::string_view bytes = take_bytes(std::max(std::countl_one(first), 1));
    std::uint32_t code = first & 0x7f >> std::countl_one(first);
    for (const char byte : bytes.substr(1)) code = code << 6 | (byte & 0x3f);
    return utf8_of(code) == bytes ? std::string(bytes) : std::string();
  }

  // After its opening quote.
  std::string quoted() {
    std::string result;
    while (!take("\"")) {
      require(!rest_.empty() && static_cast<unsigned char>(rest_.front()) >= ' ', "a closing quote");
      const std::string character = take("\\") ? escaped_character() : plain_character();
      require(!character.empty(), "a character");
      result += character;
    }
    return result;
  }

  void read_items(JsonValue& parent, int depth) {
    const bool keyed = parent.kind == JsonValue::Kind::object;
    const std::string_view end = keyed ? "}" : "]";
    if (take_sign(end)) return;
    do {
      if (parent.items.size() == most_entries)
        throw InputError(fmt::format("a list or object is over the limit of {} entries", most_entries));
      std::string key;
      if (keyed) {
        require(take_sign("\""), "a key in quotes");
        key = quoted();
        if (parent.find(key) != nullptr) throw InputError(fmt::format("the key \"{}\" is given twice", key));
        require(take_sign(":"), "':'");
      }
      parent.items.emplace_back(value(depth + 1)).key = key;
    } while (take_sign(","));
    require(take(end), fmt::format("',' or '{}'", end));
  }

  JsonValue value(int depth) {
    using enum JsonValue::Kind;
    if (depth > most_depth) throw InputError(fmt::format("it nests deeper than the limit of {}", most_depth));
    skip_blanks();
    const std::string_view start = rest_;
    JsonValue result{take("{") ? object : take("[") ? list : take("\"") ? string : word};
    if (result.kind == word) {
      const std::string_view letters = take_bytes(rest_.find_first_of(" \t\r\n,]}/"));
      require(letters == "true" || letters == "false" || letters == "null" || read_number(letters),
              "a value");
    } else if (result.kind == string) {
      result.string = quoted();
    } else {
      read_items(result, depth);
    }
    result.written = start.substr(0, start.size() - rest_.size());
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

const JsonValue* JsonValue::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &JsonValue::key);
  return kind == Kind::object && found != items.end() ? &*found : nullptr;
}

JsonValue read_json(std::string_view text) { return JsonReader(text).whole(); }

}  // namespace rainbench::kernels
