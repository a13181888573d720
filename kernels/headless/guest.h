#pragma once

#include <array>
#include <string>

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// A shader of a user's own pass. Others build its pipeline, but the device must be opened for it.
struct Guest {
  std::string name;
  Spirv spirv;
  std::array<std::uint32_t, 3> group_size{1, 1, 1};
  bool draws = false;
  std::string identity;  // changes with anything about its pass
};

}  // namespace rainbench::gpu
