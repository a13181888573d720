#pragma once

#include <cstdint>
#include <optional>

namespace rainbench::os {

// The host memory that could be taken without swapping, where the system tells it.
std::optional<std::uint64_t> available_memory();

// Makes the heap keep large blocks for reuse. A fresh page costs more than the work on a frame's pixels in
// it.
void keep_freed_memory();

}  // namespace rainbench::os
