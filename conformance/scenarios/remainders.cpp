#include <fmt/core.h>

#include "conformance/scenarios/boundaries.h"
#include "kernels/gpu/shader.h"

// Each tiled shader, on each of its paths, with a last tile that is barely begun, nearly full and full.
namespace rainbench::conformance {
namespace {

Extent footprint_of(std::string_view shader) {
  const auto footprint = gpu::reflect(gpu::embedded_spirv(shader)).footprint;
  return {footprint[0], footprint[1]};
}

// Each has at least one whole tile before the last.
std::array<std::uint32_t, 4> sides_beyond(std::uint32_t least, std::uint32_t tile) {
  const std::uint32_t whole = (least / tile + 1) * tile;
  return {whole + 1, whole + 2, whole + tile - 1, whole + tile};
}

// A job that the shader draws. Its size is the least that takes this path, and its label names the path.
struct Tiled {
  std::string_view pass;
  std::string_view shader;
  Scenario job;
};

Scenario on_path(const std::string& path, const std::string& settings, Extent least = {}) {
  return {"remainder" + path, settings, least};
}

void crowded_in_few_registers(gpu::DeviceLimits& limits) {
  crowded_beyond<64>(limits);
  few_registers(limits);
}

// The chain's blur shows only through drops, where one wrong row of noise would be lost in the bounds of 8
// bits. Here each row and column is the opposite of the next, also past the edge, since the splash moves them
// by 3 pixels.
void stripes_past_the_edge(Job& job, Dice& /*dice*/) {
  const Image& noise = *job.frame;
  job.frame = painted_frame(noise.size(), job.format, [&](std::uint32_t x, std::uint32_t y) {
    return Rgba{static_cast<float>(x % 2), static_cast<float>(y % 2), noise.at(x, y)[2], noise.at(x, y)[3]};
  });
  job.pages = std::make_shared<FlipBook>(1, FlipBook::value_type({1, 1}, {255, 255, 128, 255}));
  job.settings["splash.strength"] = fmt::format("{}", 12.0 / job.frame->height());
}

std::vector<Tiled> tiled_shaders() {
  using enum Format;
  const std::vector<Format> all = all_formats();
  const std::string drops = "opacity=1 edge=0.002";
  // Thin enough for each streak to count, and with one over nearly every pixel.
  const std::string rain = "count=1000 sight=3 ceiling=3 radius=0.04";
  const std::string chain =
      "rain.count=0 splash.age=0 splash.burst=0 splash.shading=0 splash.vignette=0 lens.opacity=1 "
      "lens.edge=0.002 lens.reach=0.02";
  return {{"blur", "blur_tuned", on_path("", "").in(all)},
          {"lens", "copy_tuned", on_path("-dry", "wetness=0")},
          {"lens", "copy_rgba8", on_path("-dry", "wetness=0").in({rgba8, r11g11b10, rgb10a2, srgb8})},
          {"lens", "copy_large", on_path("-dry", "wetness=0", {1920, 1080}).judged_on(4)},
          {"lens", "lens_tuned", on_path("", drops).in(all)},
          {"lens", "lens_tuned", on_path("-listed", drops, {1, 316}).in(all)},
          {"lens", "lens_tuned", on_path("-large-cells", drops, {1, 652})},
          {"splash", "splash_tuned", on_path("", "burst=4").in(all)},
          // Their tiles divide the blur's.
          {"sheets", "blur_tuned", on_path("", "").in(all)},
          {"rain", "streaks_draw_particles",
           on_path("-small-groups", rain).in(both_texel_sizes()).under(groups_up_to<128>)},
          {"rain", "streaks_draw_particles", on_path("-large-groups", rain).under(groups_up_to<512>)},
          {"rain", "streaks_draw_particles", on_path("", rain).in(all)},
          {"rain", "streaks_draw_particles", on_path("-few-registers", rain).under(few_registers)},
          // These are scattered, in tiles that divide a bin.
          {"rain", "streaks_draw_particles", on_path("-strokes", rain).in(all).under(crowded_beyond<64>)},
          {"rain", "streaks_draw_particles",
           on_path("-strokes-few-registers", rain).under(crowded_in_few_registers)},
          {"rain", "streaks_draw_particles", on_path("-spilled", rain).under(crowded_beyond<1>)},
          {"rain", "streaks_draw_particles",
           on_path("-strokes-rolled", rain + " roll=25").under(crowded_beyond<64>)},
          {"emitter", "streaks_draw_emitter", on_path("", rain).in(both_texel_sizes())},
          {"frame", "splash_blur", on_path("", chain).in(all)},
          {"frame", "splash_blur", on_path("-few-registers", chain).under(few_registers)},
          {"frame", "streaks_draw_blur",
           on_path("-no-splash",
                   chain + " splash.age=9 rain.count=100 rain.sight=3 rain.ceiling=3 rain.radius=0.04")
               .in(all)
               .under(groups_up_to<128>)}};
}

// A shader whose groups share out a list, and the parameter that is its length.
struct Listed {
  std::string_view pass;
  std::string_view shader;
  std::string_view length;
  std::string settings;
};

std::vector<Listed> listed_shaders() {
  // From so far below, every particle is in view.
  const std::string rain = "sight=20 ceiling=1 camera=0,-6,0 pitch=90 fov=150 radius=0.1 opacity=2";
  return {{"positions", "positions_tuned", "count", "time=2"},
          {"wetness", "wetness_tuned", "players", "rate=1 seconds=7"},
          {"rain", "particles_list", "count", rain},
          {"emitter", "emitter_list", "count", rain}};
}

}  // namespace

std::vector<Extent> remainder_sizes(std::string_view shader, Extent least) {
  const Extent tile = footprint_of(shader);
  const auto widths = sides_beyond(least.width, tile.width),
             heights = sides_beyond(least.height, tile.height);
  std::vector<Extent> sizes(widths.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = {widths[i], heights[i]};
  return sizes;
}

Scenarios remainder_scenarios(std::string_view pass) {
  Scenarios list;
  for (const Tiled& tiled : tiled_shaders()) {
    if (tiled.pass != pass) continue;
    for (const Extent size : remainder_sizes(tiled.shader, tiled.job.size))
      list.push_back(tiled.job.at(size).with(pass == "frame" ? stripes_past_the_edge : nullptr));
  }
  for (const Listed& listed : listed_shaders()) {
    if (listed.pass != pass) continue;
    for (const std::uint32_t length : sides_beyond(0, footprint_of(listed.shader).width)) {
      list.push_back(in_the_open(fmt::format("remainder-{}-{}", listed.length, length),
                                 fmt::format("{} {}={}", listed.settings, listed.length, length), {32, 32}));
    }
  }
  return list;
}

}  // namespace rainbench::conformance
