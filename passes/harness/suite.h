#pragma once

#include <algorithm>
#include <cstdint>

#include "passes/harness/settings.h"
#include "passes/inputs/sources.h"

namespace rainbench {

enum class Suite { quick, full };

// What conformance and benchmarks both start from.
struct SuiteOptions {
  Suite suite = Suite::quick;
  std::uint32_t seed = 0;
  Settings settings;  // the user's; settings_for() gives each pass its share
  Timeline timeline;
  std::vector<Extent> sizes;  // empty for the suite's own
  std::vector<Format> formats;
  std::vector<std::string> variants;

  [[nodiscard]] bool selects(Format format) const {
    return formats.empty() || std::ranges::count(formats, format) > 0;
  }

  // Those of the pass that are selected. A user's own pass has only one, which always is.
  [[nodiscard]] std::vector<std::string> variants_of(const Pass& pass) const {
    std::vector<std::string> names = pass.variants();
    std::erase_if(names, [&](const std::string& name) {
      return name != own_variant && !variants.empty() && std::ranges::count(variants, name) == 0;
    });
    return names;
  }
};

}  // namespace rainbench
