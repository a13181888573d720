#include "runner/gate/tuning_json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "kernels/tuning/tunables.h"
#include "support/text.h"

namespace rainbench {

// A shape on each line, for people to read and edit.
std::string tuning_json(const kernels::Tuning& tuning) {
  using nlohmann::json;
  const auto lines = mapped(tuning.shapes, [](const auto& named) {
    const auto& [patch_width, patches, runs, band] = named.second;
    const json fields{{"patch_width", patch_width}, {"patches", patches}, {"runs", runs}, {"band", band}};
    return fmt::format("\n    {}: {}", json(named.first).dump(), fields.dump());
  });
  return fmt::format(
      "{{\n  \"version\": {},\n  \"device\": {},\n  \"shapes\": {{{}\n  }}\n}}\n", kernels::tuning_version,
      json(tuning.device).dump(-1, ' ', false, json::error_handler_t::replace), join(lines, ","));
}

}  // namespace rainbench
