#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rainbench {

using Words = std::vector<std::string>;

template <class Value>
void extend(std::vector<Value>& values, const std::vector<Value>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

// What a function or member gives for each of the values.
auto mapped(const auto& values, const auto& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *values.begin()))>> results;
  results.reserve(values.size());
  for (const auto& value : values) results.push_back(std::invoke(function, value));
  return results;
}

}  // namespace rainbench
