#include "conformance/scenarios/boundaries.h"

#include <cmath>
#include <optional>

#include "reference/numerics/hash.h"
#include "reference/numerics/storage.h"

// Both sides of each shortcut of a tuned shader: a cull, a box, a skip, a capacity or a packed field.
namespace rainbench::conformance {
namespace {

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
  // Between each two of these heights, a tile's block of cells halves. The third pair also ends the path for
  // single pixels, and the last begins the path for large cells.
  for (const std::uint32_t height : {105, 106, 217, 218, 315, 316, 651, 652})
    list.push_back(large("cells-in-a-tile", "edge=0.016", {130, height}));
  // The lens's other cases are mostly too low for a tile to list its drops.
  constexpr Extent listing{50, 330};
  list.push_back(near_zero("", "wetness reach opacity", listing));
  list.push_back({"listed-negative", "", listing, Content::negative});
  list.push_back({"listed-half-max", "", listing, Content::extreme, {Format::rgba16f, Format::r11g11b10}});
  list.push_back({"listed-dark", "", listing, Content::dark, {Format::srgb8}});
  list.push_back({"listed-sharpest-edge", "edge=0.002 seed=4294967295", listing});
  list.push_back({"listed-far-reach", "reach=0.5 opacity=1", listing});
  list.push_back({"listed-half-wet", "wetness=0.5 seed=7", listing, Content::noise, all_formats()});
  return list;
}

// One burst particle of nearly the largest radius, at an end of what its two numbers for the flight can be.
Scenario outermost_spark(const std::string& side, const char* impact, Extent size, double across,
                         std::optional<double> up) {
  const auto seeded = [=](Job& job, Dice&) {
    const auto near = [](std::uint32_t word, double wanted, double within) {
      return std::abs(reference::unit(word) - wanted) < within;
    };
    for (std::uint32_t seed = 0; !job.settings.contains("seed"); ++seed) {
      const reference::Words words = reference::hash(0, 0, 3, seed);
      if (near(words.x, across, up ? 0.005 : 0.001) && (!up || near(words.y, *up, 0.002)) &&
          near(words.z, 1, 0.03))
        job.settings["seed"] = std::to_string(seed);
    }
  };
  return large("burst-box-" + side, fmt::format("burst=1 age=0.45 strength=0 impact={}", impact), size)
      .with(seeded);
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
      large("longest-side", "burst=2", {16384, 1}), large("longest-side", "burst=2", {1, 16384}),
      // A sample moves by a share of the frame's height.
      Scenario{"furthest-sample", "strength=2 age=0 burst=0", {3, 4096}}.with(steepest_page),
      Scenario{"lone-brightest-texels", "strength=0 vignette=0 burst=0 age=0", {67, 45}}
          .in({Format::rgba16f, Format::r11g11b10})
          .with(lone_brightest_texels)};
}

// The sheets cut a frame into strips. Here the second or third is full, one column wide, and cut off inside a
// tile, and they start at odd columns. The frames from 29x24 on are tall, so their strips share no samples.
Scenarios with_strips(Scenarios list) {
  for (const Extent size : {Extent{48, 24}, Extent{49, 24}, Extent{72, 24}, Extent{73, 24}, Extent{101, 12},
                            Extent{48, 25}, Extent{59, 25}, Extent{101, 59}, Extent{30, 24}, Extent{29, 24},
                            Extent{17, 24}, Extent{41, 47}, Extent{64, 64}})
    list.push_back({"strips", "time=0.37", size});
  return list;
}

// An invocation writes eight columns.
Scenarios wetness_boundaries() {
  Scenarios list;
  for (const int columns : {7, 8, 9, 10, 16, 17})
    list.push_back(
        {fmt::format("columns-{}", columns), fmt::format("rate=1 seconds={} players=3", columns - 1)});
  return list;
}

Adjust all_of_one_colour(Rgba colour) {
  return [=](Job& job, Dice&) {
    job.frame = painted_frame(job.frame->size(), job.format, [&](auto...) { return colour; });
  };
}

// Most pixels are lit past the largest code, where the blur must see no more than the image holds.
void overlit(Job& job, Dice& dice) {
  job.frame = painted_frame(job.frame->size(), job.format, [](std::uint32_t x, std::uint32_t) {
    return x % 4 == 0 ? Rgba{0, 0, 0, 1} : Rgba{0.9F, 0.9F, 0.9F, 1};
  });
  steepest_page(job, dice);
}

// The chain's splash rounds its texels for the blur by itself.
Scenarios chain_boundaries() {
  const auto chain = [](const char* label, const std::string& splash, Format format) {
    return Scenario{label, "rain.count=0 splash.vignette=0 lens.opacity=1 " + splash, {67, 45}}.in({format});
  };
  const Adjust bright = all_of_one_colour({0.85F, 0.7F, 0.5F, 1});
  // An error in the sRGB curve is largest near white.
  Scenarios list;
  for (const Format format : {Format::rgba8, Format::rgb10a2, Format::srgb8}) {
    list.push_back(chain("bright", "splash.shading=0", format).with(bright));
    list.push_back(chain("overlit", "splash.age=0 splash.burst=0 splash.strength=0", format).with(overlit));
  }
  // Lit droplets take one channel past the largest half float.
  for (const auto& [label, colour] :
       {std::pair("brightest-red", Rgba{6e4F, 0, 0, 1}), std::pair("brightest-green", Rgba{0, 6e4F, 0, 1}),
        std::pair("brightest-blue", Rgba{0, 0, 6e4F, 1})})
    list.push_back(chain(label, "splash.age=0", Format::rgba16f).with(all_of_one_colour(colour)));
  // Without a splash the rain does so, also in bins that are empty, and in strips.
  const std::string light =
      "splash.age=9 lens.opacity=1 rain.sight=4 rain.ceiling=4 rain.radius=0.03 rain.count=";
  list.push_back({"light-rain", light + "60", {131, 97}, Content::noise, all_formats()});
  list.push_back(
      Scenario{"light-rain-in-strips", light + "8", {40, 200}}.then({light + "900"}).under(unlimited_loops));
  return list;
}

}  // namespace

Scenarios boundary_scenarios(std::string_view pass) {
  if (pass == "frame") return chain_boundaries();
  Scenarios longest{large("longest-side", "", {16384, 16}), large("longest-side", "", {4, 16384})};
  if (pass == "blur") return longest;
  if (pass == "sheets") return with_strips(longest);
  if (pass == "lens") return lens_boundaries();
  if (pass == "splash") return splash_boundaries();
  if (pass == "wetness") return wetness_boundaries();
  if (pass == "rain" || pass == "snow" || pass == "emitter") return streak_boundaries(pass);
  return {};
}

}  // namespace rainbench::conformance
