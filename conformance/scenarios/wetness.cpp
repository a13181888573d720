#include <fmt/core.h>

#include "conformance/inputs.h"
#include "conformance/scenarios/scenario.h"

namespace rainbench::conformance {
namespace {

Scenario following(const std::string& label, const std::string& settings, const Timeline& timeline) {
  return {.label = label, .settings = settings, .adjust = [=](Job& job, Dice&) { job.timeline = timeline; }};
}

Scenario restless(const std::string& label, const std::string& settings, std::size_t entries,
                  double seconds) {
  const auto change = [=](Job& job, Dice& dice) { job.timeline = random_timeline(entries, seconds, dice); };
  return Scenario{label, settings}.with(change);
}

// Every stretch of the look and leak curves, half a second each.
Timeline nodding(bool umbrella) {
  Timeline timeline;
  for (int stretch = 0; stretch <= 36; ++stretch) {
    timeline.push_back({stretch * 0.5, {.pitch = 90 - stretch * 5.0, .umbrella = umbrella}});
  }
  return timeline;
}

// A change at each of the first steps. The other players keep their short timelines in the same group.
Scenario changing(int changes, int columns) {
  Timeline timeline;
  for (int step = 1; step <= changes; ++step)
    timeline.push_back({step * 0.1, {.pitch = step % 7 * 10.0, .outdoors = step % 5 != 0}});
  const std::string settings = fmt::format(
      "start=0.5 wet_seconds=900 dry_seconds=200 rate=10 seconds={} players=3", (columns - 1) / 10.0);
  return following(fmt::format("changes-{}-columns-{}", changes, columns), settings, timeline)
      .but(&Scenario::aims_at_tuned, true);
}

}  // namespace

Scenarios wetness_scenarios(std::string_view pass) {
  if (pass != "wetness") return {};
  const Exposure indoors{.outdoors = false};
  Scenarios list{
      {"drying", "start=1 outdoors=false seconds=10"},
      {"no-rain", "start=0.7 rain=0 seconds=10"},
      {"no-steps", "start=0.3 seconds=0"},
      {"one-step", "rate=1 seconds=0.5"},
      {"uneven-columns", "seconds=3.3 rate=7 every=5"},
      {"fastest", "wet_seconds=0.01 dry_seconds=0.01 rate=1 players=9"},
      {"drizzle", "start=0.9 rain=0.001 wet_seconds=3600 pitch=-90 rate=1000 seconds=100 every=1000"},
      {"faintest-rain", "start=0.5 rain=1e-30 seconds=2"},
      {"umbrella-just-leaking", "start=0.5 umbrella=true pitch=35.0000001 seconds=2"},
      {"an-hour", "wet_seconds=3600 dry_seconds=3600 rate=144 seconds=3600 every=997"},
      {"every-step-of-many", "rate=1000 seconds=70 wet_seconds=100"},
      following("nodding", "seconds=19", nodding(false)),
      following("nodding-under-umbrella", "start=0.5 dry_seconds=40 seconds=19", nodding(true)),
      following("ties", "seconds=4 rate=10 start=0.5",
                {{0, indoors}, {1, {}}, {1, {.pitch = 60}}, {2.01, {}}, {2.09, indoors}, {9, {}}}),
      following("soaked-then-dry", "wet_seconds=2 dry_seconds=1 seconds=12", {{5, indoors}, {9, {}}}),
      restless("longest-timeline", "seconds=300 rate=240 every=7 wet_seconds=6", max_timeline_entries, 300),
      // An invocation takes a column for every two changes, from 8 to 1024.
      changing(17, 25),
      changing(18, 27),
      changing(18, 28),
      changing(2047, 2047),
      changing(2050, 3073),
  };
  for (const int players : {7, 8, 9, 31, 33, 65, 127, 129, 257}) {
    list.push_back(
        {fmt::format("players-{}", players), fmt::format("players={0} seed={0} rate=30 every=40", players)});
  }
  list.push_back(Scenario{"short-loops", "players=9 rate=500 every=13"}.under(short_loops));
  list.push_back(Scenario{"small-buffers", "players=700 rate=10 every=4"}.under(small_buffers));
  list.push_back({.label = "few-groups",
                  .settings = "players=3001 rate=5 every=100",
                  .lower_limits = [](gpu::DeviceLimits& limits) { limits.groups_per_axis = 10; }});
  list.push_back(Scenario{"players-65537", "players=65537 every=600"}.full_only());
  list.push_back(Scenario{"most-steps", "rate=1000 seconds=3600 wet_seconds=3600 every=1000"}.full_only());
  return list;
}

}  // namespace rainbench::conformance
