#include <fmt/core.h>

#include "conformance/scenarios/scenario.h"

namespace rainbench::conformance {
namespace {

// Around the subgroups of 4, 8, 32 and 64 lanes, and the groups of 128 and 512.
constexpr std::array awkward_counts{0, 1, 7, 8, 9, 31, 33, 65, 127, 129, 257, 513};

void few_groups(gpu::DeviceLimits& limits) { limits.groups_per_axis = 40; }

// Times, places and winds, for all that moves particles. Later words win.
Scenarios journeys(const std::string& base, bool in_regions) {
  Scenarios list{{"moving", "time=3.7 camera=5,3,-8 seed=9"},
                 {"1-hour", "time=3600.0167"},
                 {"7-days", "time=604800.0167"},
                 {"100-days", "time=8640000.0167"},
                 {"1000-km", "camera=1e6,1.7,-999987.3 time=12.5"},
                 {"below-zero", "time=-77.7 velocity=-3,-7,-2 camera=-31.5,2,-60.25"},
                 {"fastest", "velocity=1000,-1000,-1000 time=-1e7 seed=4294967295"},
                 {"on-region-centre", "camera=20,10,-20 sight=20 ceiling=20"},
                 {"least-room", "sight=2 ceiling=1 camera=0.3,0.5,2.1 count=300"},
                 {"most-room", "sight=500 ceiling=1000 camera=-700,400,123 time=99"}};
  // What only regions can do: the emitter's rain must fall.
  if (in_regions) {
    extend(list, {{"8-regions", "regions=8 time=5.3 camera=13,-47,29"},
                  {"8-regions-1000-km", "regions=8 time=8640000 camera=-1e6,1e6,999999.9"},
                  {"still", "velocity=0,0,0 time=100"},
                  {"nearly-still", "velocity=1e-7,-1e-7,0 time=1e7"},
                  {"horizontal", "velocity=12,0,0 time=1.5"},
                  {"rising", "velocity=1,6,-9 time=1.5"},
                  {"above-ceiling", "camera=0,24,0"},
                  {"blown", "time=600 velocity=1.51,-9,0.5 blown=-6,2.5,11.25"},
                  {"blown-furthest", "time=1e7 velocity=1000,-1000,3 blown=-1e11,1e11,-29999999.7"}});
  }
  for (Scenario& scenario : list) scenario.settings.insert(0, base + ' ');
  return list;
}

Scenarios position_scenarios() {
  Scenarios list;
  for (const std::string kind : {"rain", "snow"}) {
    for (Scenario scenario : journeys("count=1000 kind=" + kind, true)) {
      scenario.label = fmt::format("{}-{}", kind, scenario.label);
      list.push_back(scenario);
    }
  }
  for (const int count : awkward_counts) {
    list.push_back({fmt::format("count-{}", count),
                    fmt::format("count={} time=2 regions={}", count, count % 3 ? 4 : 8)});
  }
  list.push_back({"snow-turbulent", "kind=snow count=5000 turbulence=10 sight=2 time=2.2"});
  list.push_back({"snow-calm", "kind=snow count=1000 turbulence=0 time=2.2"});
  list.push_back({"far-above-ceiling", "count=1000 camera=0,1e6,0"});
  list.push_back(Scenario{"small-buffers", "count=5001 regions=8 time=1"}.under(small_buffers));
  list.push_back(Scenario{"few-groups", "count=30001 time=1"}.under(few_groups));
  list.push_back(Scenario{"count-2097153", "count=2097153 kind=snow time=9"}.full_only());
  return list;
}

// Few particles, and large enough that each one counts.
constexpr const char* bold = "count=4096 radius=0.03 opacity=2";

Scenarios drawing_scenarios(std::string_view pass) {
  Scenarios list = journeys(bold, pass != "emitter");
  const auto add = [&](const std::string& label, const std::string& settings, Extent size = {131, 97},
                       Content content = Content::open) -> Scenario& {
    return list.emplace_back(Scenario{label, fmt::format("{} {}", bold, settings), size, content});
  };
  // The widest view of the least room, from below, so that most of a handful of particles show.
  for (const int count : awkward_counts) {
    add(fmt::format("count-{}", count),
        fmt::format("count={} sight=4 ceiling=2 camera=0,-0.7,0 pitch=90 fov=150 radius=0.1", count),
        {67, 45});
  }
  add("bold", "sight=8", {301, 203}, Content::noise).formats = all_formats();
  add("turned", "yaw=-127 pitch=31 fov=95 sight=8");
  add("looking-up", "pitch=90 yaw=360 sight=8");
  add("looking-down", "pitch=-90 camera=0,18,0 sight=8");
  add("narrowest-view", "fov=10 count=30000 radius=0.004");
  add("widest-view", "fov=150 sight=6");
  add("hairlines", "radius=0.0004 opacity=16 sight=4 length=0.5", {203, 301});
  add("no-radius", "radius=0");
  add("no-length", "length=0 sight=6");
  add("clear", "opacity=0");
  add("bright", "colour=16,0,4 sight=8");
  add("huge-near-streaks", "count=60 sight=2 ceiling=3 radius=0.1 length=0.5 fov=40 opacity=0.3", {301, 203});
  add("long-thin-streaks", "count=400 sight=2 ceiling=3 radius=0.002 length=0.5 fov=30 velocity=6,-7,0",
      {400, 300});
  add("thick-slanted-streaks", "count=100 sight=2 ceiling=3 radius=0.04 length=0.5 fov=40 velocity=4,-7,0",
      {301, 203});
  add("towards-camera", "count=300 sight=2 ceiling=3 length=0.5 velocity=0,-0.01,-20");
  add("dense-tile", "count=100000 sight=4 ceiling=4 radius=0.002 opacity=0.3 fov=120", {24, 16});
  add("saturated", "count=5000 sight=2 ceiling=1 camera=0,0.5,0 radius=0.1 length=0.5 opacity=16 fov=100",
      {24, 16});
  add("partly-saturated", "count=1500 sight=3 ceiling=3 radius=0.05 opacity=16", {67, 45}).formats =
      all_formats();
  add("small-buffers", "count=20001 sight=8", {203, 151}, Content::noise).lower_limits = small_buffers;
  add("few-groups", "count=30001").lower_limits = few_groups;
  add("short-loops", "count=200 sight=2 ceiling=3 radius=0.1 length=0.5 opacity=0.1").lower_limits =
      short_loops;
  add("short-loops-dense", "count=50000 sight=4 ceiling=4 radius=0.002 fov=120", {24, 16}).lower_limits =
      short_loops;
  list.push_back(Scenario{"count-4194305", "count=4194305 time=1", {1081, 1923}, Content::scene}.full_only());
  add("huge-near-streaks", "count=100 sight=2 ceiling=3 radius=0.1 length=0.5 opacity=0.3", {1280, 720})
      .suite = Suite::full;

  if (pass != "emitter") {
    // The lists are sized for the first frame, so the second overflows them.
    add("changing", "count=500 sight=8", {131, 97}, Content::noise).later = {
        "count=30000 sight=4 ceiling=4 radius=0.004 fov=120",
        "count=500 radius=0.03 opacity=16 sight=8 time=1.5 yaw=70", "count=0",
        "count=4096 radius=0.03 regions=8 camera=13,-47,29 velocity=9,-3,-9 seed=2"};
    add("overfull-bins", "count=70001 radius=0.01", {67, 45}).lower_limits = [](gpu::DeviceLimits& limits) {
      limits.storage_buffer_bytes = 4096;
      limits.loop_iterations.reset();
    };
  }
  if (pass == "snow") add("turbulent", "turbulence=10 time=2.2 sight=6");
  if (pass == "emitter") {
    add("walking", "camera_velocity=1,0,4 time=7 camera=7,1.7,28");
    add("backing-away", "camera_velocity=-2,1,-6 time=-3");
    add("slowest-fall", "velocity=0,-0.01,0 time=500");
    add("interleaved-groups", "count=70001 radius=0.01");  // two rounds of 64 groups, and nine more
    // A life of 2.4 frames, at a time when the new spawns wrap round the ring's end.
    const std::string many_fresh = "sight=4 ceiling=4 velocity=0,-100,0 time=0.05 fov=120";
    add("many-fresh", many_fresh);
    add("many-fresh-overfull", many_fresh + " count=50000 radius=0.002", {24, 16}).lower_limits = short_loops;
  }
  return list;
}

}  // namespace

Scenarios particle_scenarios(std::string_view pass) {
  if (pass == "positions") return position_scenarios();
  if (pass == "rain" || pass == "snow" || pass == "emitter") return drawing_scenarios(pass);
  return {};
}

}  // namespace rainbench::conformance
