#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rainbench::own {

// A word, number, sign or whole preprocessor line of GLSL or HLSL. Comments are left out.
struct Token {
  std::string_view text;
  bool global = false;       // outside all brackets
  bool in_function = false;  // its parameters or its body

  [[nodiscard]] bool is_name() const;
  // Of a directive such as "#  version 450", its words: {"version", "450"}.
  [[nodiscard]] std::vector<std::string_view> directive() const;
};

// Source that may be edited token by token. Its lines keep their numbers, which errors give.
class Code {
 public:
  explicit Code(std::string text);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  // Empty beyond either end.
  [[nodiscard]] std::string_view at(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index].text : "";
  }
  [[nodiscard]] bool has(std::string_view word, std::string_view next = {}) const;

  void replace(std::size_t index, std::string text);
  [[nodiscard]] std::string edited() const;

 private:
  std::string text_;
  std::vector<Token> tokens_;
  std::vector<std::pair<std::size_t, std::string>> edits_;
};

}  // namespace rainbench::own
