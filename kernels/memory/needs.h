#pragma once

#include <functional>
#include <vector>

#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {

struct MemoryNeeds {
  std::vector<MemoryRequest> requests;  // in the order in which an allocator will get them

  // Enough for all of them side by side, with the gaps that their alignments may leave. `device` memory is
  // held while the pass lives, and `upload` memory until its set-up commands have run.
  [[nodiscard]] std::uint64_t bytes(Memory memory) const;
};

// What the passes that `make` constructs would ask for. No memory is allocated on the device and no command
// is recorded, so `make` must drop them again, and leave passes that exist as they are.
MemoryNeeds memory_needs(Device& device, const std::function<void(Recorder& setup)>& make);

}  // namespace rainbench::gpu
