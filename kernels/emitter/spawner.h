#pragma once

#include <span>
#include <vector>

#include "reference/params/effects.h"

namespace rainbench::kernels {

// `Spawn` of spawn.glsl.
struct Spawn {
  float x;
  float z;
  std::uint32_t phase;
};

// The CPU's half of the classic particle system. Its particles are kept in the order in which they expire, so
// a frame's respawns are one stretch of a ring, found without a look at the others.
class Spawner {
 public:
  struct Stretch {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  // Looks after the particles with these numbers. Spawns are measured from the camera's place at
  // `params.time`.
  Spawner(const EmitterParams& params, Stretch numbers);

  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(ring_.size()); }
  [[nodiscard]] double life() const { return life_; }

  // time / life as a 32-bit fraction.
  [[nodiscard]] std::uint32_t clock(double time) const;

  [[nodiscard]] Stretch expired(double since, double time) const;

  // Where the particles from `first` on were last spawned, as of `time`.
  void spawn(std::uint32_t first, double time, std::span<Spawn> spawns) const;

 private:
  struct Member {
    std::uint32_t phase;
    std::uint32_t number;
  };

  EmitterParams params_;
  double life_;
  std::vector<Member> ring_;
};

}  // namespace rainbench::kernels
