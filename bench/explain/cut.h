#pragma once

#include "bench/explain/survey.h"

namespace rainbench::bench {

// What is taken from a shader. Each takes all that the one before it does, so none changes any memory.
enum class Cut {
  stores,
  memory,  // every read also goes to a small window, which stays in the cache
  reads,   // and is not made at all
  work,    // it ends at once
};

// What is bound to a shader, by places in Shader::bindings.
struct Bound {
  std::set<std::uint32_t> cached;     // it is small enough as it is
  std::set<std::uint32_t> repeating;  // its sampler does
};

// Reads that steer stay as they are. No compiler can drop the work that is left, since what replaces the
// others hangs on a 0 that it cannot know. Throws Obstacle.
gpu::Spirv cut_down(const gpu::Shader& shader, Cut cut, const Bound& bound);

}  // namespace rainbench::bench
