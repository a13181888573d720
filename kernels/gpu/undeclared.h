#pragma once

#include "kernels/gpu/errors.h"

namespace rainbench::gpu {

// A replacement shader does not declare an optional ability that the job needs.
class Undeclared : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

}  // namespace rainbench::gpu
