#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "conformance/lowered_limits.h"
#include "conformance/scenarios/scenario.h"
#include "reference/numerics/hash.h"
#include "reference/numerics/storage.h"
#include "support/text.h"

// Both sides of each shortcut of a tuned shader: a cull, a box, a skip, a capacity or a packed field.
namespace rainbench::conformance {
namespace {

Scenario large(const std::string& label, const std::string& settings, Extent size,
               Content content = Content::noise) {
  return {.label = label, .settings = settings, .size = size, .content = content, .large = true};
}

// A frame for each parameter at small values, which a shortcut might take for none.
Scenario near_zero(const std::string& base, const char* names, Extent size) {
  Scenario scenario{.label = "near-zero", .settings = base, .size = size};
  for (const std::string& name : split(names, ' ')) {
    for (const double value : {0.04, 0.003})
      scenario.later.push_back(fmt::format("{} {}={}", base, name, value));
  }
  return scenario;
}

Scenario counting(const std::string& label, const std::string& base, const char* name, int first, int last,
                  Extent size) {
  const auto with = [&](int number) { return fmt::format("{} {}={}", base, name, number); };
  Scenario scenario{label, with(first), size, Content::open};
  for (int number = first + 1; number <= last; ++number) scenario.later.push_back(with(number));
  return scenario;
}

// A tile clamps its colours only if their sum nears the format's limit. Here one channel of one texel must
// do.
void lone_brightest_texels(Job& job, Dice& /*dice*/) {
  job.frame = painted_frame(job.frame->size(), job.format, [&](std::uint32_t x, std::uint32_t y) {
    Rgba texel{0, 0, 0, 1};
    const auto [least, most] = reference::range_of(info_of(job.format).channels[y % 3]);
    if (x % 7 == 0) texel[y % 3] = y % 2 == 0 ? most : least;
    return texel;
  });
}

Scenarios lens_boundaries() {
  Scenarios list{near_zero("", "wetness reach opacity", {70, 110}),
                 // The copy's shader changes above 1080p.
                 large("dry", "wetness=0", {1921, 1080}), large("longest-side", "", {16384, 1}),
                 large("longest-side", "", {1, 16384})};
  // Between each two of these heights, a tile's block of cells halves. The first pair also ends the path for
  // single pixels, and the last begins the path for large cells.
  for (const std::uint32_t height : {105, 106, 217, 218, 315, 316, 651, 652})
    list.push_back(large("cells-in-a-tile", "edge=0.016", {130, height}));
  return list;
}

// One burst particle of nearly the largest radius, at an end of what its two numbers for the flight can be.
Scenario outermost_spark(const std::string& side, const char* impact, Extent size, double across,
                         std::optional<double> up) {
  Scenario scenario =
      large("burst-box-" + side, fmt::format("burst=1 age=0.45 strength=0 impact={}", impact), size);
  scenario.adjust = [=](Job& job, Dice&) {
    const auto near = [](std::uint32_t word, double wanted, double within) {
      return std::abs(reference::unit(word) - wanted) < within;
    };
    std::uint32_t seed = 0;
    for (;; ++seed) {
      const reference::Words words = reference::hash(0, 0, 3, seed);
      if (near(words.x, across, up ? 0.005 : 0.001) && (!up || near(words.y, *up, 0.002)) &&
          near(words.z, 1, 0.03))
        break;
    }
    job.settings["seed"] = std::to_string(seed);
  };
  return scenario;
}

void steepest_page(Job& job, Dice& /*dice*/) {
  job.pages = std::make_shared<FlipBook>(1, FlipBook::value_type({1, 1}, {128, 255, 128, 255}));
}

Scenarios splash_boundaries() {
  return {
      near_zero("", "age strength flow fps shading vignette", {67, 45}),
      counting("burst-words", "age=0.2", "burst", 31, 33, {67, 45}),
      counting("burst-rounds", "age=0.2", "burst", 127, 129, {67, 45}),
      // The frames are so tall that the box is tight beside a tile. On the right, it ends just inside one.
      outermost_spark("top", "0.5,0.5", {16, 4096}, 0.5, 1),
      outermost_spark("bottom", "0.5,0.5", {16, 4096}, 0.5, 0),
      outermost_spark("right", "0.014,0.5", {580, 1000}, 1, std::nullopt),
      large("longest-side", "burst=2", {16384, 1}),
      large("longest-side", "burst=2", {1, 16384}),
      // A sample moves by a share of the frame's height.
      {.label = "furthest-sample",
       .settings = "strength=2 age=0 burst=0",
       .size{3, 4096},
       .adjust = steepest_page},
      {.label = "lone-brightest-texels",
       .settings = "strength=0 vignette=0 burst=0 age=0",
       .size{67, 45},
       .formats{Format::rgba16f, Format::r11g11b10},
       .adjust = lone_brightest_texels}};
}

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

Scenarios streak_boundaries(std::string_view pass) {
  const Scenario small_values = near_zero(
      "count=2000 radius=0.03 sight=4 ceiling=4",
      pass == "snow" ? "radius opacity turbulence" : "radius length opacity time yaw pitch", {40, 33});
  if (pass == "snow") return {small_values};  // it has rain's shaders
  Scenarios list;
  add_culls(list, "", "");
  add_culls(list, "shift=0.2,-0.2", "-shifted");
  // Pixels are packed in 16 bits.
  list.push_back(large("longest-side", "count=20000 fov=10 radius=0.1 ceiling=4", {16384, 2}, Content::open));
  list.push_back(large("longest-side", "count=4000 fov=150 radius=0.02 sight=4", {2, 16384}, Content::open));
  if (pass == "emitter") {
    // All its streaks have the full length, and these leave the view by the shortest way.
    list.push_back(large("cull-by-a-millimetre",
                         "count=300000 sight=2 ceiling=2 camera=0,1,0 fov=10 length=0.5 radius=0.0001 "
                         "opacity=4 velocity=0,-9,-0.787",
                         {128, 500}, Content::open));
    // Its groups of 512 particles are interleaved in rounds of 64.
    for (const int count : {32256, 32257, 32769})
      list.push_back(
          {fmt::format("interleaving-{}", count), fmt::format("count={} radius=0.01", count), {33, 33}});
    // Here there are over twice as many rounds as a round has groups. Only the first groups' particles, which
    // are the youngest, are in view, so that no list overflows.
    list.push_back({"interleaving-4300000",
                    "count=4300000 ceiling=15 camera=0,13.8,0 pitch=90 fov=120",
                    {64, 64},
                    Content::open});
    return list;
  }
  const std::string mostly_in_view = "sight=4 ceiling=2 camera=0,-0.7,0 pitch=90 fov=150 radius=0.1";
  // A list holds the first frame's count. Each further particle adds at most one entry, so the lists of one
  // bin, and of several, become exactly full and then one too long.
  list.push_back(counting("filling-a-list", mostly_in_view, "count", 17, 50, {16, 16}));
  list.push_back(counting("filling-lists", mostly_in_view, "count", 4, 40, {32, 33}));
  list.push_back(counting("filling-lists-few-registers", mostly_in_view, "count", 4, 20, {32, 33}));
  list.back().lower_limits = few_registers;
  // These pass 16 bits: a bin's count, and a round's count of bins beside its count of streaks.
  list.push_back({"fullest-bin", mostly_in_view + " count=111500 radius=0.001", {16, 16}, Content::open});
  list.push_back(large("many-bins-a-round", "count=1500 sight=2 ceiling=3 length=0.5 fov=100 velocity=6,-7,0",
                       {960, 540}));
  list.push_back(large("most-bins-a-streak",
                       "count=3000 sight=2 ceiling=3 length=0.5 fov=10 radius=0.1 velocity=9,-5,0",
                       {2048, 1100}, Content::open));
  list.push_back(large("most-bins", "count=30000", {8192, 4128}, Content::open));
  list.back().suite = Suite::full;
  // About a quarter of a group's particles are in view, which is one round of 127 or two.
  list.push_back(
      {"one-round-or-two", "count=30000 regions=8 sight=4 fov=150 radius=0.01", {67, 45}, Content::open});
  // Lists of a few entries leave nearly every bin to the fallback.
  const auto spilled = [&](const char* label, const char* settings, Extent size) {
    list.push_back({.label = label,
                    .settings = fmt::format("sight=2 ceiling=3 length=0.5 {}", settings),
                    .size = size,
                    .lower_limits = [](gpu::DeviceLimits& limits) { limits.storage_buffer_bytes = 8192; }});
  };
  spilled("spilled-slanted", "count=100 radius=0.04 fov=40 velocity=5,-7,0", {200, 200});
  spilled("spilled-level", "count=1000 radius=0.004 fov=90 velocity=7,-2,0", {330, 300});
  list.push_back(small_values);
  list.push_back({.label = "real-count-overfull",
                  .settings = "count=1100001 fov=15",
                  .size{16, 16},
                  .content = Content::open,
                  .lower_limits = short_loops});
  // At this opacity a list ends at 4062 entries, so that its sum cannot wrap. The bin gets 4063 from 24825
  // on.
  list.push_back(
      counting("longest-list", "opacity=16 fov=120 sight=4 ceiling=4", "count", 24824, 24825, {16, 32}));
  // The slant takes some of these particles past the speed below which they rest.
  list.push_back(
      {"barely-moving", "count=2000 radius=0.03 sight=4 velocity=7e-7,0,0", {67, 45}, Content::open});
  return list;
}

// An invocation writes eight columns.
Scenarios wetness_boundaries() {
  Scenarios list;
  for (const int columns : {7, 8, 9, 16, 17})
    list.push_back(
        {fmt::format("columns-{}", columns), fmt::format("rate=1 seconds={} players=3", columns - 1)});
  return list;
}

// The chain's splash rounds and decodes its texels for the blur by itself.
Scenarios chain_boundaries() {
  const auto painted = [](const char* label, const char* splash, Format format, Rgba colour) {
    const auto paint = [=](std::uint32_t, std::uint32_t) { return colour; };
    return Scenario{
        .label = label,
        .settings = fmt::format("rain.count=0 splash.vignette=0 lens.opacity=1 {}", splash),
        .size{67, 45},
        .formats{format},
        .adjust = [=](Job& job, Dice&) { job.frame = painted_frame(job.frame->size(), job.format, paint); }};
  };

  // An error in the sRGB curve is largest near white.
  Scenarios list{painted("bright", "splash.shading=0", Format::srgb8, {0.85F, 0.7F, 0.5F, 1})};
  // Lit droplets take one channel past the largest half float.
  for (const auto& [label, colour] :
       {std::pair("brightest-red", Rgba{6e4F, 0, 0, 1}), std::pair("brightest-green", Rgba{0, 6e4F, 0, 1}),
        std::pair("brightest-blue", Rgba{0, 0, 6e4F, 1})})
    list.push_back(painted(label, "splash.age=0", Format::rgba16f, colour));
  return list;
}

Scenarios boundaries_of(std::string_view pass) {
  if (pass == "frame") return chain_boundaries();
  if (pass == "blur" || pass == "sheets")
    return {large("longest-side", "", {16384, 16}), large("longest-side", "", {4, 16384})};

  if (pass == "lens") return lens_boundaries();
  if (pass == "splash") return splash_boundaries();
  if (pass == "wetness") return wetness_boundaries();
  if (pass == "rain" || pass == "snow" || pass == "emitter") return streak_boundaries(pass);
  return {};
}

}  // namespace

Scenarios boundary_scenarios(std::string_view pass) {
  Scenarios list = boundaries_of(pass);
  for (Scenario& scenario : list) scenario.aims_at_tuned = true;
  return list;
}

}  // namespace rainbench::conformance
