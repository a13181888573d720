#include "passes/inputs/timeline.h"

#include <algorithm>

#include "passes/harness/settings.h"
#include "reference/params/settings.h"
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
  borrow(ParticleParams{}, "velocity", &situation.velocity);
  borrow(SplashParams{}, "impact", &situation.impact);
  list.push_back({"hit", &situation.hit, 0, 1, "whether the player is hit at this moment"});
  return list;
}

}  // namespace

Situation TimelineEntry::applied_to(Situation situation) const {
  situation.hit = false;
  apply_settings(situation_fields(situation), changes);
  return situation;
}

TimelineEntry make_timeline_entry(const Settings& given) {
  TimelineEntry entry{.changes = given};
  Situation checked;
  Fields keys = situation_fields(checked);
  keys.push_back({"time", &entry.time, 0, 3600, "seconds"});
  apply_settings(keys, given);
  if (entry.changes.erase("time") == 0) throw InputError("it has no 'time'");
  return entry;
}

std::vector<TimelineEntry> in_time_order(std::span<const TimelineEntry> entries) {
  std::vector<TimelineEntry> ordered(entries.begin(), entries.end());
  std::ranges::stable_sort(ordered, {}, &TimelineEntry::time);
  return ordered;
}

Timeline exposure_timeline(std::span<const TimelineEntry> entries, const Settings& settings) {
  if (entries.empty()) return {};
  Situation situation;
  const Settings model = settings_for(find_pass("wetness"), settings);
  for (const Field& field : fields(situation.exposure)) {
    if (const auto given = model.find(field.name); given != model.end()) apply_settings({field}, {*given});
  }
  Timeline timeline;
  for (const TimelineEntry& entry : in_time_order(entries)) {
    situation = entry.applied_to(situation);
    timeline.push_back({entry.time, situation.exposure});
  }
  return timeline;
}

}  // namespace rainbench
