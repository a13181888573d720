#include "passes/inputs/cues.h"

#include <algorithm>

#include "passes/harness/settings.h"
#include "reference/params/tables.h"
#include "support/error.h"

namespace rainbench {
namespace {

Fields situation_fields(Situation& situation) {
  Fields list = fields(situation.exposure);
  // The passes' own tables give these their ranges.
  const auto borrow = [&](auto params, std::string_view name, auto* member) {
    const Fields table = fields(params);
    list.push_back(*std::ranges::find(table, name, &Field::name));
    list.back().member = member;
  };
  borrow(ParticleParams{}, "camera", &situation.camera);
  borrow(ParticleParams{}, "yaw", &situation.yaw);
  borrow(SplashParams{}, "impact", &situation.impact);
  list.push_back({"hit", &situation.hit, 0, 1, "whether the player is hit at this moment"});
  return list;
}

}  // namespace

Situation Cue::applied_to(Situation situation) const {
  situation.hit = false;
  apply_settings(situation_fields(situation), changes);
  return situation;
}

Cue make_cue(const Settings& entry) {
  Cue cue{.changes = entry};
  Situation checked;
  Fields keys = situation_fields(checked);
  keys.push_back({"time", &cue.time, 0, 3600, "seconds"});
  apply_settings(keys, entry);
  if (cue.changes.erase("time") == 0) throw InputError("it has no 'time'");
  return cue;
}

std::vector<Cue> in_time_order(std::span<const Cue> cues) {
  std::vector<Cue> ordered(cues.begin(), cues.end());
  std::ranges::stable_sort(ordered, {}, &Cue::time);
  return ordered;
}

Timeline exposure_timeline(std::span<const Cue> cues, const Settings& settings) {
  if (cues.empty()) return {};
  Situation situation;
  const Settings model = settings_for(find_pass("wetness"), settings);
  for (const Field& field : fields(situation.exposure)) {
    if (const auto given = model.find(field.name); given != model.end()) apply_settings({field}, {*given});
  }
  Timeline timeline;
  for (const Cue& cue : in_time_order(cues)) {
    situation = cue.applied_to(situation);
    timeline.push_back({cue.time, situation.exposure});
  }
  return timeline;
}

}  // namespace rainbench
