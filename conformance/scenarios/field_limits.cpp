#include <fmt/core.h>

#include "conformance/scenarios/boundaries.h"

// Jobs that set the top bit of each packed field, index and count. docs/conformance.md lists the fields.
namespace rainbench::conformance {
namespace {

// The first and the last row are always among those judged.
Scenario sampled(const std::string& label, const std::string& settings, Extent size, Format format) {
  return Scenario{label, settings, size}.in({format}).judged_on(4);
}

// Drops keep off their cells' borders, and so off most thin frames. With this seed one reaches in, far down.
Scenario drop_on_the_longest_side(const char* prefix, const char* settings) {
  return large("drop-on-the-longest-side", fmt::format("{0}edge=0.002 {0}seed=59 {1}", prefix, settings),
               {16, max_side});
}

Scenarios lens_limits() {
  // A lower frame than these would go to another path of the tuned shader.
  Scenarios list{sampled("longest-side", "", {max_side, 16}, Format::rgba16f),
                 sampled("listed-longest-side", "", {max_side, 316}, Format::rgba8).full_only(),
                 sampled("large-cells-longest-side", "", {max_side, 652}, Format::rgba8).full_only(),
                 drop_on_the_longest_side("", "")};
  // The three shaders of the copy.
  for (const auto& [format, side] :
       {std::pair(Format::rgba16f, 1U), {Format::rgba8, 1U}, {Format::rgba16f, 127U}}) {
    for (const Extent size : {Extent{max_side, side}, Extent{side, max_side}})
      list.push_back(sampled("dry-longest-side", "wetness=0", size, format));
  }
  return list;
}

Scenarios chain_limits() {
  const char* settings = "rain.count=0 splash.burst=2";
  const Scenario row = sampled("longest-side", settings, {max_side, 1}, Format::rgba16f);
  const Scenario drop = drop_on_the_longest_side("lens.", settings);
  // The two shaders differ only in how they round.
  return {row, drop, row.in({Format::r11g11b10}), drop.in({Format::r11g11b10}).full_only()};
}

// In one or two bins, each with over 2^15 streaks.
Scenario most_particles(const std::string& label, const std::string& settings, Extent size) {
  const std::string all =
      fmt::format("count={} radius=0.01 length=0.05 opacity=0.2 {}", max_particles, settings);
  return in_the_open(label, all, size).full_only().under(unlimited_loops).judged_on(size.height);
}

// The second frame overflows the lists, so its bins try every particle.
Scenario large_sums(const std::string& label, const std::string& settings, Extent size) {
  const char* wide = "sight=2 ceiling=1 fov=10 stretch=0.25 radius=0.1 length=0.5 velocity=0,-9,0";
  return in_the_open(label, "count=8", size)
      .then({fmt::format("{} {}", wide, settings)})
      .full_only()
      .under(unlimited_loops)
      .but(&Scenario::long_loops, true);
}

Scenarios rain_limits() {
  const auto crowded = [](const char* settings, Extent size) {
    return in_the_open("strokes-longest-side", settings, size).under(crowded_beyond<16>);
  };
  return {most_particles("most-particles", "fov=10 ceiling=40 camera=0,20,0", {16, 32}),
          // Crowded, and so scattered.
          most_particles("strokes-most-particles", "fov=20 camera=0,18.8,0", {16, 64}),
          // The sum of the ninth pixel passes 2^32 by a little.
          large_sums("largest-sum", "count=700000 camera=0,0.5,0 opacity=12.668235", {1, 16}),
          // The sums grow slowly up the frame, so some end just past 2^30, where they are cut back.
          // With 256 rows none ends near enough to show a wrong cut.
          large_sums("sums-cut-back", "count=280000 camera=0,0.05,0 opacity=16", {1, 1024}),
          // More particles would crowd the bins of so low a frame, which is then scattered.
          in_the_open("listed-longest-side", "count=1000 fov=10 radius=0.1 ceiling=4", {max_side, 1}),
          // A streak has over 2^12 bins, which a limit on loops would cut into strips.
          in_the_open("most-bins-in-one-strip",
                      "count=3000 sight=2 ceiling=3 length=0.5 fov=10 radius=0.1 opacity=0.2 velocity=9,-5,0",
                      {2048, 1100})
              .judged_on(4)
              .under(unlimited_loops),
          crowded("count=2000 fov=10 radius=0.1 ceiling=4", {max_side, 1}),
          crowded("count=4000 fov=150 radius=0.1 sight=4 ceiling=4", {1, max_side})};
}

// The streaks are listed everywhere, but cheap to draw.
void hidden_but_for_both_ends(Job& job, Dice& /*dice*/) {
  auto depth = std::make_shared<Plane>(job.frame->size());
  for (const std::uint32_t y : {0U, depth->height() - 1}) std::fill_n(&depth->at(0, y), depth->width(), 9.0F);
  job.depth = depth;
}

Scenarios emitter_limits() {
  // Over 2^18 bins, and the most with which a round still has 127 streaks.
  const auto in_most_bins = [](const char* label, const char* settings) {
    const std::string all = fmt::format("sight=2 ceiling=1 fov=10 length=0.5 {}", settings);
    return sampled(label, all, {max_side, 8256}, Format::rgba8).of(Content::open).full_only();
  };
  // Lists get an eighth of the memory, and with less these would be made in strips.
  const auto ample_memory = [](gpu::DeviceLimits& limits) { limits.memory_bytes = std::uint64_t{4} << 30; };
  return {
      // With this seed, one streak spans the frame and another begins in its last bins.
      in_most_bins("widest-streaks",
                   "count=1024 seed=301 camera=0,0.5,0 stretch=4 radius=0.01 opacity=4 velocity=0.2,-0.01,0 "
                   "camera_velocity=0.2,0,0")
          .under(unlimited_loops),
      // With this rare seed, the streaks of one round have over 2^24 bins.
      in_most_bins("most-bins-a-round",
                   "count=4096 camera=0,0.9375,0 stretch=0.25 radius=0.1 opacity=0.05 seed=21165 "
                   "velocity=3,-1,0 camera_velocity=3,0,0")
          .with(hidden_but_for_both_ends)
          .under(ample_memory),
      // Those in view lie past the middle of the ring, on both sides of the last new spawn.
      most_particles("most-particles",
                     "fov=10 sight=10 ceiling=30 camera=0,13.5,0 velocity=0,-1000,0 time=0.0006", {16, 32})};
}

Scenarios wetness_limits() {
  const std::string hour = "rate=1000 seconds=3600 wet_seconds=3600 dry_seconds=1800";
  const auto late_changes = [](Job& job, Dice&) { job.timeline = {{3000, {.outdoors = false}}, {3500, {}}}; };
  return {{.label = "longest-stride", .settings = hour + " every=3600000", .adjust = late_changes},
          {.label = "most-columns", .settings = hour, .suite = Suite::full, .adjust = late_changes},
          // These fill the largest buffer that a table has.
          Scenario{"most-values", "players=8388608 rate=1 seconds=31"}.full_only().judged_on(1024)};
}

}  // namespace

Scenarios field_limit_scenarios(std::string_view pass) {
  if (pass == "lens") return lens_limits();
  if (pass == "frame") return chain_limits();
  if (pass == "rain") return rain_limits();
  if (pass == "emitter") return emitter_limits();
  if (pass == "wetness") return wetness_limits();
  if (pass != "positions") return {};
  // The numbers have all 26 bits, and the table still fits in 2 GiB.
  const std::string settings = fmt::format("count={} time=2", max_particles / 2 + 4096);
  return {Scenario{"most-particles", settings}.full_only().judged_on(1024)};
}

}  // namespace rainbench::conformance
