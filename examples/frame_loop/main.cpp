// A game's loop: two frames in flight, dynamic resolution, a window that is resized, a roof, and weather
// that changes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>

#include "engine.h"
#include "weather.h"

namespace {

constexpr int frame_count = 60;
constexpr int dry_frames = 10;
constexpr int indoor_frames = 15;
constexpr int resized_at = 30;
constexpr VkExtent2D small_window{256, 144};
constexpr VkExtent2D large_window{320, 200};
constexpr float near_plane = 0.1F;
constexpr float wall_metres = 0.4F;  // nearer than any rain

// The rain sets in, the player steps out into gusts and is hit, and the glasses get wet and dry again.
Weather::State state_at(int frame, VkExtent2D window) {
  const double seconds = frame / 10.0;
  // A right-handed camera, 1.7 m up, that turns. Its depth is reversed, with no far plane.
  const auto cos = static_cast<float>(std::cos(seconds));
  const auto sin = static_cast<float>(std::sin(seconds));
  const float focal = 1.7F;
  const float x = frame < indoor_frames ? -20 : 15;
  const float aspect = static_cast<float>(window.width) / static_cast<float>(window.height);
  return {.seconds = seconds,
          .rain = std::clamp((frame + 1 - dry_frames) / 20.0, 0.0, 1.0),
          .wind{1.5 + 4 * std::sin(2 * seconds), -9, 0.5},
          .wetness = 1 - std::abs(seconds - 3.5) / 2,
          .seconds_since_hit = seconds < 2 ? INFINITY : seconds - 2,
          .view{cos, 0, sin, 0, 0, 1, 0, 0, -sin, 0, cos, 0, -cos * x, -1.7F, -sin * x, 1},
          .projection{focal / aspect, 0, 0, 0, 0, -focal, 0, 0, 0, 0, 0, -1, 0, 0, near_plane, 0}};
}

// The last frame has only rain, which the wall must hide.
bool wall_hides_rain(std::span<const std::uint32_t> pixels, VkExtent2D window, VkExtent2D size) {
  int on_wall = 0;
  int in_sky = 0;
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x)
      (x < size.width / 2 ? on_wall : in_sky) += pixels[y * window.width + x] != 0 ? 1 : 0;
  }
  std::printf("in the last frame, rain lights %d pixels of the sky and %d of the wall\n", in_sky, on_wall);
  return in_sky > 100 && on_wall == 0;
}

// The last frame indoors has only rain too, which the roof must keep out.
bool roof_keeps_rain_out(std::span<const std::uint32_t> pixels) {
  const auto lit = std::ranges::count_if(pixels, [](std::uint32_t pixel) { return pixel != 0; });
  std::printf("under the roof, rain lights %d pixels\n", static_cast<int>(lit));
  return lit == 0;
}

bool run() {
  Engine engine;
  const Engine::Frame loading = engine.begin_frame();
  Engine::Targets targets = engine.make_targets(loading, small_window);
  Weather weather(engine, loading, small_window, large_window);
  // A high roof over all that has x below 0. A game would draw this again as the player moves.
  const Weather::Overhead overhead{engine.make_targets(loading, {64, 64}), {-40, -40}, {80, 80}, 50};
  engine.draw_scene(loading, overhead.drawn, overhead.drawn.size, 0.5F);
  engine.submit(loading);

  int skipped = 0;
  VkExtent2D size{};
  std::span<const std::uint32_t> indoors;
  std::span<const std::uint32_t> pixels;
  for (int number = 0; number < frame_count; ++number) {
    const Engine::Frame frame = engine.begin_frame();
    weather.begin(frame);
    if (number == resized_at) targets = engine.make_targets(frame, large_window);
    if (number >= resized_at && number < resized_at + 4) weather.resize(large_window);  // as a drag would
    const std::uint32_t percent = 100 - (number + 2) % 4 * 15;  // the last frame indoors is whole
    size = {targets.size.width * percent / 100, targets.size.height * percent / 100};
    engine.draw_scene(frame, targets, size, near_plane / wall_metres);
    if (!weather.draw(targets, size, overhead, state_at(number, targets.size))) ++skipped;
    if (number == indoor_frames - 1) indoors = engine.download(frame, targets);
    if (number == frame_count - 1) pixels = engine.download(frame, targets);
    engine.submit(frame);
  }
  engine.wait_until_idle();

  std::printf("the weather changed nothing in %d of %d frames, and was skipped\n", skipped, frame_count);
  return wall_hides_rain(pixels, targets.size, size) && roof_keeps_rain_out(indoors) && skipped == dry_frames;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
