#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "passes/harness/pass.h"
#include "support/text.h"

namespace rainbench::cli {

// A chain's parameters have their stages' names as prefixes.
inline std::vector<std::string> stages_of(const Pass& chain) {
  std::vector<std::string> stages;
  for (const Parameter& parameter : chain.parameters({})) {
    const std::string stage = parameter.name.substr(0, parameter.name.find('.'));
    if (stages.empty() || stages.back() != stage) stages.push_back(stage);
  }
  return stages;
}

// Why `check` does not judge a chain whole, and what to do.
inline std::string stage_by_stage_advice(const Pass& chain) {
  return fmt::format(
      "{} is a chain, and is checked stage by stage: save each stage's output as EXR, then check {}, "
      "each with the output before it as --input",
      chain.name, join(stages_of(chain), ", then "));
}

}  // namespace rainbench::cli
