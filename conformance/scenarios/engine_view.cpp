#include <fmt/core.h>

#include <cmath>

#include "conformance/scenarios/scenario.h"

namespace rainbench::conformance {
namespace {

// Few and near particles, large enough that each one counts, among a depth of noise.
constexpr const char* close_rain = "count=4096 radius=0.03 opacity=2 sight=8";
constexpr const char* every_term = "yaw=-127 pitch=31 roll=-23 shift=0.21,-0.13 stretch=1.4 mirrored=true";

Scenario with_depth_buffer(const DepthBuffer& buffer, const std::string& settings, const char* remark = "") {
  return Scenario{buffer.name() + remark, settings}.with(stored_in(buffer));
}

// Every bin's list overflows, so the fallback reads the depth and the camera.
Scenario overfull(const std::string& label, const std::string& settings) {
  const Scenario crowded{label, settings + " count=50000 sight=4 ceiling=4 radius=0.002 fov=120", {24, 16}};
  return crowded.with(stored_in({DepthFormat::d32, true})).under(short_loops);
}

void add_rain_corners(Scenarios& list) {
  for (const bool reversed : {false, true}) {
    list.push_back(
        with_depth_buffer({DepthFormat::d32, reversed, 0.01, INFINITY}, close_rain, "-no-far-plane"));
    // Both planes cut through the rain.
    list.push_back(with_depth_buffer({DepthFormat::d16, reversed, 1.5, 5}, close_rain, "-close-planes"));
  }
  for (const Extent size : {Extent{1, 1}, Extent{5, 3}})
    list.push_back(with_depth_buffer({DepthFormat::d32, true}, close_rain).at(size));
  list.push_back(
      with_depth_buffer({DepthFormat::d32, true}, "").at({320, 180}).of(Content::scene).in(all_formats()));
  list.push_back(with_depth_buffer({DepthFormat::d24}, "").at({1081, 1923}).of(Content::scene).full_only());
  const auto add = [&](const char* label, const char* settings) {
    list.push_back({label, fmt::format("{} {}", close_rain, settings), {131, 97}, Content::open});
  };
  add("rolled", "roll=37 pitch=-20");
  add("jittered", "shift=0.0031,-0.0044");
  add("off-centre", "shift=-1,1 length=0.5 velocity=5,-3,-9 sight=3 ceiling=3");
  // Streaks reach into the frame from furthest away at the edge that is furthest from the view's centre.
  add("off-centre-towards-camera",
      "shift=-1,0 fov=70 length=0.5 radius=0.004 velocity=0,0,-9 sight=5 ceiling=3");
  add("widest-pixels", "stretch=0.25");
  add("narrowest-pixels", "stretch=4 length=0.5 velocity=9,-3,0 sight=3 ceiling=3");
  add("mirrored", "mirrored=true yaw=40");
}

}  // namespace

Scenarios engine_view_scenarios(std::string_view pass) {
  if (pass == "frame")
    return {with_depth_buffer({DepthFormat::d32, true},
                              "rain.count=4096 rain.radius=0.03 rain.sight=8 rain.roll=15")};
  if (pass != "rain" && pass != "snow" && pass != "emitter") return {};
  Scenarios list;
  for (const DepthBuffer& buffer : all_depth_buffers()) list.push_back(with_depth_buffer(buffer, close_rain));
  list.push_back({"any-camera", fmt::format("{} {}", close_rain, every_term)});
  list.push_back(overfull("any-camera-overfull", every_term));
  if (pass != "emitter")
    list.push_back({"any-camera-8-regions", fmt::format("{} {} regions=8", close_rain, every_term)});
  if (pass == "rain") add_rain_corners(list);
  return list;
}

}  // namespace rainbench::conformance
