#pragma once

#include <utility>

namespace rainbench {

// Gives a variable another value for as long as it lives.
template <class Value>
class Temporarily {
 public:
  Temporarily(Value& variable, const Value& value)
      : variable_(&variable), before_(std::exchange(variable, value)) {}
  Temporarily(const Temporarily&) = delete;
  Temporarily& operator=(const Temporarily&) = delete;
  ~Temporarily() { *variable_ = before_; }

 private:
  Value* variable_;
  Value before_;
};

}  // namespace rainbench
