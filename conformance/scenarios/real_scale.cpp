#include "conformance/scenarios/scenario.h"

// An index or a coordinate that wraps shows only at the sizes and counts of a game.
namespace rainbench::conformance {

Scenarios real_scale_scenarios(const Pass& pass) {
  Scenarios list;
  // The parameters that a user's pass adds may share these names.
  const auto share_of = [&](const char* words) {
    return !pass.model().particles && pass.is_own && pass.writes_image()
               ? ""
               : settings_text(settings_for(pass.model(), parse_settings(words)));
  };
  const auto add = [&](const char* label, const char* words, Extent size, Format format = Format::rgba16f) {
    list.push_back(
        {.label = label, .settings = share_of(words), .size = size, .formats{format}, .large = true});
  };
  if (pass.writes_image()) {
    // With no other variant, the reference would have to judge every pixel.
    // The chain's splash alone would take SwiftShader several seconds, so it is left to the strips.
    if (!pass.is_own) add("real-size", "count=8192 burst=6 frame.splash.age=3", {1920, 1080});
    add("real-width", "count=30000 fov=10 burst=6", {4096, pass.is_own ? 9U : 128U});
    add("real-height", "count=30000 fov=150 burst=6", {pass.is_own ? 9U : 40U, 4096}, Format::rgba8);
  }
  if (!share_of("count=0").empty()) {
    list.push_back({.label = "real-count",
                    .settings = share_of("count=1100001 fov=25"),
                    .size{128, 96},
                    .large = !pass.writes_image(),
                    .aims_at_tuned = pass.writes_image()});
  }
  if (!share_of("players=1").empty()) add("real-count", "players=70001 rate=1 seconds=4 every=4", {});
  return list;
}

}  // namespace rainbench::conformance
