#include "conformance/inputs.h"
#include "conformance/scenarios/scenario.h"

// The passes that work in screen space, and the chain.
namespace rainbench::conformance {
namespace {

// The least frame that `copy_large` takes. With it, a pass's cases run every shader of its kit.
Scenario largely_copied(const std::string& label, const std::string& settings) {
  return {.label = label, .settings = settings, .size{1921, 1080}, .judged_rows = 4};
}

Scenarios blur_scenarios() {
  Scenarios list;
  // Each remainder of both levels, and both sides of a tile's edge.
  for (const Extent size :
       {Extent{2, 2}, Extent{4, 4}, Extent{15, 17}, Extent{16, 16}, Extent{17, 15}, Extent{18, 22},
        Extent{31, 33}, Extent{63, 65}, Extent{65, 63}, Extent{129, 130}, Extent{261, 139}}) {
    list.push_back({"edges", "", size, Content::noise, both_texel_sizes()});
  }
  return list;
}

Scenarios lens_scenarios() {
  return {
      {"dry", "wetness=0", {131, 97}, Content::noise, all_formats()},
      {"dry", "wetness=0", {1531, 1427}, Content::noise, both_texel_sizes(), Suite::full},
      {"first-drops", "wetness=0.05", {301, 203}},
      {"half-wet", "wetness=0.5 seed=7", {301, 203}, Content::noise, all_formats()},
      {"sharpest-edge", "edge=0.002 seed=4294967295", {301, 203}},
      {"softest-edge", "edge=0.016 wetness=0.8"},
      {"no-reach", "reach=0"},
      {"far-reach", "reach=0.5 opacity=1"},
      {"clear", "opacity=0"},
      {"cells-on-pixels", "seed=3", {168, 84}},
      // Here a tile is smaller than a cell of the smallest drops, as it is in real frames.
      {"large-cells", "wetness=0.9 seed=11", {150, 1400}},
      {"many-cells", "", {700, 9}},
      {"negative", "", {45, 110}, Content::negative},
      {"half-max", "", {45, 110}, Content::extreme},
      Scenario{"few-registers", "", {67, 45}}.under(few_registers),
      Scenario{"few-registers", "wetness=0.9 seed=11", {77, 701}}.under(few_registers),
      Scenario{"changing", "wetness=0"}.then({"wetness=0.7", "wetness=0", "wetness=0.3 seed=5"}),
      {"half-wet", "wetness=0.5", {2560, 1080}, Content::scene, {Format::rgba8}, Suite::full},
  };
}

Scenario with_book(const std::string& label, const std::string& settings, Extent page, std::size_t pages) {
  return {.label = label, .settings = settings, .adjust = [=](Job& job, Dice& dice) {
            job.pages = noise_pages(page, pages, dice);
          }};
}

Scenarios splash_scenarios() {
  return {
      {"moment-of-hit", "age=0", {131, 97}, Content::noise, all_formats()},
      {"between-pages", "age=0.31 seed=5", {301, 203}, Content::noise, all_formats()},
      {"last-page", "age=0.95"},
      {"burst-ending", "age=0.49 impact=0.5,0.5"},
      {"nearly-over", "age=2.499"},
      {"over", "age=2.5", {131, 97}, Content::noise, all_formats()},
      largely_copied("over", "age=2.5"),
      {"shortest", "age=0.004 duration=0.01 fps=240"},
      {"an-hour", "age=3599.37 duration=3600 flow=4 tiling=16 fps=240 strength=2"},
      {"half-an-hour", "age=1800.013 duration=3600 flow=3.7 fps=239"},
      {"flowing-up", "age=1.3 flow=-4"},
      {"strongest", "strength=2 tiling=0.0625"},
      {"finest", "tiling=16"},
      {"bare", "strength=0 shading=0 vignette=0 burst=0 fps=0 flow=0"},
      {"red-edges", "vignette=1 shading=0.5 burst=0"},
      {"burst-1", "burst=1 age=0.1", {150, 300}},
      {"burst-33", "burst=33 age=0.1 impact=0,1", {203, 301}},
      {"burst-65", "burst=65 age=0.2 impact=1,0.3"},
      {"burst-256", "burst=256 age=0.15 seed=4294967295", {301, 203}},
      // All of its outermost particles are in the frame, and many tiles apart.
      {"widest-burst", "burst=256 age=0.4 impact=0.5,0.5", {523, 421}},
      {"burst-in-one-tile", "burst=256 age=0.002"},
      Scenario{"changing", "age=3"}.then({"age=0.1", "age=0.9 seed=5", "age=3"}),
      with_book("one-texel", "age=0.3", {1, 1}, 1),
      with_book("odd-pages", "age=0.3", {13, 7}, 3),
      with_book("64-pages", "age=1.99 fps=32", {8, 16}, 64),
  };
}

Scenarios sheets_scenarios() {
  const auto texture = [](Extent size) {
    return [size](Job& job, Dice& dice) { job.streaks = noise_streaks(size, dice); };
  };
  return {
      {"moving", "time=0.37", {301, 203}, Content::noise, all_formats()},
      {"negative-time", "time=-12.3"},
      Scenario{"few-registers", "time=0.37", {67, 45}}.under(few_registers),
      {"100-days", "time=8640000.0167"},
      {"bright", "colour=16,0,3 time=1e7"},
      {.label = "one-texel", .adjust = texture({1, 1})},
      {.label = "odd-texture", .settings = "time=2.1", .adjust = texture({13, 7})},
  };
}

Scenarios frame_scenarios() {
  return {
      {"heavy",
       "rain.count=4096 rain.sight=6 rain.radius=0.02 rain.opacity=2 splash.age=0.11 lens.wetness=0.7",
       {301, 203},
       Content::open,
       all_formats()},
      Scenario{"few-registers", "rain.count=8192 rain.sight=6 rain.radius=0.02", {67, 45}}.under(
          few_registers),
      {"all-idle", "rain.count=0 splash.age=3 lens.wetness=0", {131, 97}, Content::noise, all_formats()},
      largely_copied("all-idle", "rain.count=0 splash.age=3 lens.wetness=0"),
      {"rain-alone", "rain.count=8192 rain.radius=0.02 splash.age=3 lens.wetness=0"},
      {"splash-alone", "rain.count=0 lens.wetness=0"},
      {"lens-alone", "rain.count=0 splash.age=3"},
      {"far-and-late",
       "rain.count=8192 rain.radius=0.02 rain.time=8640000 rain.camera=1e6,-1e6,-1e6 rain.regions=8"},
      {"seeds", "rain.count=8192 rain.seed=1 splash.seed=2 lens.seed=3"},
      Scenario{"changing", "rain.count=500 splash.age=3 lens.wetness=0"}.then(
          {"rain.count=30000 rain.sight=4 rain.ceiling=4 rain.fov=120 splash.age=0.1 lens.wetness=0.7",
           "rain.count=2000 rain.radius=0.02 rain.time=2 splash.age=3 lens.wetness=0.4",
           "rain.count=0 splash.age=0.6 lens.wetness=0"}),
  };
}

}  // namespace

Scenarios screen_scenarios(std::string_view pass) {
  if (pass == "blur") return blur_scenarios();
  if (pass == "lens") return lens_scenarios();
  if (pass == "splash") return splash_scenarios();
  if (pass == "sheets") return sheets_scenarios();
  if (pass == "frame") return frame_scenarios();
  return {};
}

}  // namespace rainbench::conformance
