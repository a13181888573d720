#pragma once

#include <span>
#include <vector>

#include "reference/params/effects.h"
#include "reference/params/settings.h"

namespace rainbench {

// All that a timeline can change.
struct Situation {
  Exposure exposure;
  Vec3 camera = ParticleParams{}.camera;
  double yaw = 0;
  Vec3 velocity = ParticleParams{}.velocity;
  bool hit = false;  // at the entry's moment only
  Vec2 impact = SplashParams{}.impact;
};

// One entry of a timeline as the user wrote it: only what changes.
struct TimelineEntry {
  double time = 0;
  Settings changes;

  [[nodiscard]] Situation applied_to(Situation situation) const;
};

// From an entry's keys, `time` among them. Throws InputError for an unknown key or a bad value.
TimelineEntry make_timeline_entry(const Settings& given);

// By time; of two at one time, the later entry comes last and so wins.
std::vector<TimelineEntry> in_time_order(std::span<const TimelineEntry> entries);

// What the wetness pass reads of the entries, starting from its share of `settings`.
Timeline exposure_timeline(std::span<const TimelineEntry> entries, const Settings& settings);

}  // namespace rainbench
