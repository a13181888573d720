#pragma once

#include <array>
#include <memory>

#include "engine.h"

// Rain, splashes and wet glasses for the engine. It is built as a shared object.
class Weather {
 public:
  // What the game knows in each frame.
  struct State {
    double seconds;
    double rain;                 // 0 to 1
    std::array<double, 3> wind;  // the rain's velocity
    double wetness;
    double seconds_since_hit;
    std::array<float, 16> view;
    std::array<float, 16> projection;
  };

  // The world from above, as an orthographic depth buffer.
  struct Overhead {
    Engine::Targets drawn;
    std::array<double, 2> corner;  // x and z of its first texel's corner
    std::array<double, 2> metres;
    double top;  // the height of depth 1; 0 is the ground
  };

  // Does all that is slow: compiles every pipeline, and reserves memory for windows up to `largest`.
  Weather(const Engine& engine, const Engine::Frame& frame, VkExtent2D window, VkExtent2D largest);
  ~Weather();

  // First in each later frame.
  void begin(const Engine::Frame& frame);

  void resize(VkExtent2D window);

  // From the scene to the result, for a frame of `size`. False if the weather changes nothing, and the scene
  // can be shown as it is.
  bool draw(const Engine::Targets& targets, VkExtent2D size, const Overhead& overhead, const State& state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};
