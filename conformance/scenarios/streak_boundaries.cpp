#include <fmt/core.h>

#include "conformance/scenarios/boundaries.h"

namespace rainbench::conformance {
namespace {

// Streaks whose middles are out of view, and whose ends or sides reach in.
void add_culls(Scenarios& list, const std::string& camera, const std::string& remark) {
  const auto add = [&](const std::string& label, const char* settings, Extent size) {
    list.push_back({label + remark, fmt::format("sight=3 ceiling=6 camera=0,3,0 {} {}", settings, camera),
                    size, Content::open});
  };
  add("cull-at-the-sides", "count=3000 length=0.5 velocity=9,-0.01,-16 opacity=8", {96, 32});
  add("cull-above-and-below", "count=3000 length=0.5 velocity=0,-9,-16 fov=120 opacity=8", {32, 64});
  add("cull-by-the-radius", "count=3000 length=0 radius=0.1 fov=30", {64, 64});
  add("cull-by-a-pixel", "count=3000 length=0 radius=0.004 opacity=16", {6, 6});
}

void add_crowded(Scenarios& list) {
  const auto crowded = [](const char* label, const std::string& camera) {
    return Scenario{label, "count=3000 radius=0.02 sight=6 " + camera, {67, 45}}.under(crowded_beyond<40>);
  };
  const char* sideways =
      "sight=3 ceiling=6 camera=0,3,0 length=0.5 radius=0.002 velocity=9,-0.01,-16 opacity=8";
  list.push_back(crowded("strokes", "yaw=30").in({Format::rgba16f, Format::srgb8}));
  list.push_back(crowded("strokes-at-the-sides", sideways).of(Content::open).at({96, 32}));
  list.push_back(crowded("strokes-rolled", "roll=25").with(stored_in({DepthFormat::d32, true})));
}

void add_list_limits(Scenarios& list) {
  // The lists are made for the first frame, so heavier ones take strips.
  const auto heavier = [&](const char* label, const std::string& base, Extent size,
                           const std::vector<int>& counts) {
    const Words frames = mapped(counts, [&](int count) { return fmt::format("{} count={}", base, count); });
    list.push_back(Scenario{label, frames.front(), size}.then(frames).under(unlimited_loops));
  };
  heavier("strips", mostly_in_view, {40, 200}, {64, 72, 150, 400, 64});
  heavier("most-strips", "sight=2 ceiling=4 camera=0,2,0 fov=150 radius=0.1", {2, 16384}, {8, 300});
  // With one row of bins there are no strips, so a list overflows and its bin tries every particle.
  heavier("trying-all", mostly_in_view, {33, 16}, {8, 63, 64, 65, 129, 2200});
  list.push_back(
      counting("filling-before-trying-all", mostly_in_view, "count", 8, 24, {16, 16}).under(unlimited_loops));
  list.push_back(counting("batches", mostly_in_view, "count", 100, 60, {16, 16}));
  // About three in five particles are listed, so these pass one batch of each size of group.
  list.push_back(
      counting("batches-of-32", mostly_in_view, "count", 100, 30, {16, 16}).under(groups_up_to<128>));
  list.push_back(
      counting("batches-of-96", mostly_in_view, "count", 190, 140, {16, 16}).under(groups_up_to<256>));
  list.push_back(
      counting("batches-of-192", mostly_in_view, "count", 360, 295, {16, 16}).under(groups_up_to<512>));
  // A moderate load needs many bins. Those in the middle list about one batch.
  const std::string moderate = "count=56000 sight=3 ceiling=6 camera=0,3,0 fov=120 radius=0.002 length=0";
  list.push_back(counting("batches-of-64", moderate, "seed", 0, 2, {640, 480}).under(groups_up_to<512>));
}

// Each bin sees a wall, with one pixel of it nearer, farther or neither.
void walls_with_a_hole(Job& job, Dice& dice) {
  auto depth = std::make_shared<Plane>(job.frame->size());
  for (std::uint32_t top = 0; top < depth->height(); top += 32) {
    for (std::uint32_t left = 0; left < depth->width(); left += 16) {
      const Extent bin{std::min(16U, depth->width() - left), std::min(32U, depth->height() - top)};
      const float wall = 1 + static_cast<float>(dice.below(100)) / 100;
      for (std::uint32_t n = 0; n < bin.pixels(); ++n)
        depth->at(left + n % bin.width, top + n / bin.width) = wall;
      depth->at(left + dice.below(bin.width), top + dice.below(bin.height)) *=
          static_cast<float>(dice.below(3));
    }
  }
  job.depth = depth;
}

// A bin drops the streaks behind all its depth, and reads none for those in front of all.
void add_depth_ranges(Scenarios& list) {
  const std::string settings = "count=12000 sight=3 ceiling=3 radius=0.02 opacity=0.5";
  list.push_back({.label = "walls", .settings = settings, .size{203, 151}, .adjust = walls_with_a_hole});
  list.push_back(list.back().but(&Scenario::label, "walls-small-groups").under(groups_up_to<128>));
  list.push_back(list.back().but(&Scenario::label, "walls-large-groups").under(groups_up_to<512>));
  list.push_back({.label = "walls-d32-reversed", .settings = settings, .adjust = [](Job& job, Dice& dice) {
                    walls_with_a_hole(job, dice);
                    job.depth_buffer = DepthBuffer{DepthFormat::d32, true};
                  }});
}

}  // namespace

Scenarios streak_boundaries(std::string_view pass) {
  const Scenario small_values = near_zero(
      "count=2000 radius=0.03 sight=4 ceiling=4",
      pass == "snow" ? "radius opacity turbulence" : "radius length opacity time yaw pitch", {40, 33});
  if (pass == "snow") return {small_values};  // it has rain's shaders
  Scenarios list;
  add_culls(list, "", "");
  add_culls(list, "shift=0.2,-0.2", "-shifted");
  add_crowded(list);
  // Pixels are packed in 16 bits.
  list.push_back(large("longest-side", "count=20000 fov=10 radius=0.1 ceiling=4", {16384, 2}, Content::open));
  list.push_back(large("longest-side", "count=4000 fov=150 radius=0.02 sight=4", {2, 16384}, Content::open));
  if (pass == "emitter") {
    // All its streaks have the full length, and these leave the view by the shortest way.
    list.push_back(large("cull-by-a-millimetre",
                         "count=300000 sight=2 ceiling=2 camera=0,1,0 fov=10 length=0.5 radius=0.0001 "
                         "opacity=4 velocity=0,-9,-0.787",
                         {128, 500}, Content::open));
    // The new spawns start at another place in the ring in each, so that some wrap round its end.
    for (const int count : {3, 5, 11, 17}) {
      const std::string settings = fmt::format("{} count={} velocity=0,-9,0 time=0.1", mostly_in_view, count);
      list.push_back(in_the_open(fmt::format("ring-of-{}", count), settings, {33, 33}));
    }
    // Over 2^16 are new in this frame.
    const char* fresh = "count=90000 sight=20 ceiling=2 camera=0,1,0 velocity=0,-110,0 time=0.05 radius=0.02";
    list.push_back(in_the_open("most-fresh", fresh, {67, 45}));
    // Its groups of 512 particles are interleaved in rounds of 64.
    for (const int count : {32256, 32257, 32769})
      list.push_back(
          {fmt::format("interleaving-{}", count), fmt::format("count={} radius=0.01", count), {33, 33}});
    // Here there are over twice as many rounds as a round has groups. Only the first groups' particles, which
    // are the youngest, are in view, so that no list overflows.
    const char* youngest = "count=4300000 ceiling=15 camera=0,13.8,0 pitch=90 fov=120";
    list.push_back(in_the_open("interleaving-4300000", youngest, {64, 64}));
    // So small a frame is crowded, and only listing interleaves.
    list.push_back(list.back().at({64, 448}).under(unlimited_loops).judged_on(64));
    return list;
  }
  list.push_back(
      counting("filling-strokes", mostly_in_view, "count", 30, 24, {48, 64}).under(crowded_beyond<20>));
  add_list_limits(list);
  add_depth_ranges(list);
  // A list holds the first frame's count. Each further particle adds at most one entry, so the lists of one
  // bin, and of several, become exactly full and then one too long.
  list.push_back(counting("filling-a-list", mostly_in_view, "count", 17, 50, {16, 16}));
  list.push_back(counting("filling-lists", mostly_in_view, "count", 4, 40, {32, 33}));
  list.push_back(
      counting("filling-lists-few-registers", mostly_in_view, "count", 4, 20, {32, 33}).under(few_registers));
  // These pass 16 bits: a bin's count, and a round's count of bins beside its count of streaks.
  list.push_back(in_the_open("fullest-bin", mostly_in_view + " count=111500 radius=0.001", {16, 16}));
  list.push_back(large("many-bins-a-round", "count=1500 sight=2 ceiling=3 length=0.5 fov=100 velocity=6,-7,0",
                       {960, 540}));
  list.push_back(large("most-bins-a-streak",
                       "count=3000 sight=2 ceiling=3 length=0.5 fov=10 radius=0.1 velocity=9,-5,0",
                       {2048, 1100}, Content::open));
  list.push_back(large("most-bins", "count=30000", {8192, 4128}, Content::open).full_only());
  // About a quarter of a group's particles are in view, which is one round of 127 or two.
  list.push_back(
      in_the_open("one-round-or-two", "count=30000 regions=8 sight=4 fov=150 radius=0.01", {67, 45}));
  // Each streak is scattered in many shares.
  const auto shared = [&](const char* label, const char* settings, Extent size) {
    const Scenario scenario{label, fmt::format("sight=2 ceiling=3 length=0.5 {}", settings), size};
    list.push_back(scenario.under(crowded_beyond<1>));
  };
  shared("spilled-slanted", "count=100 radius=0.04 fov=40 velocity=5,-7,0", {200, 200});
  shared("spilled-level", "count=1000 radius=0.004 fov=90 velocity=7,-2,0", {330, 300});
  list.push_back(small_values);
  // A level streak's band is wider than any bin, and an upright one's crosses no column.
  for (const auto& [label, velocity] : {std::pair("level", "9,0,0"), {"upright", "0,-9,0"}})
    list.push_back(in_the_open(
        label, fmt::format("count=600 sight=3 ceiling=3 radius=0.01 velocity={}", velocity), {67, 45}));
  list.push_back(in_the_open("real-count-overfull", "count=1100001 fov=15", {16, 16}).under(short_loops));
  // At this opacity, a sum of the bin's 4063 streaks could wrap.
  list.push_back(
      counting("longest-list", "opacity=16 fov=120 sight=4 ceiling=4", "count", 24824, 24825, {16, 32}));
  // The slant takes some of these particles past the speed below which they rest.
  list.push_back(in_the_open("barely-moving", "count=2000 radius=0.03 sight=4 velocity=7e-7,0,0", {67, 45}));
  return list;
}

}  // namespace rainbench::conformance
