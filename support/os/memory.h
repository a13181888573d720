#pragma once

#include <cstdint>
#include <optional>

namespace rainbench::os {

// The host memory that could be taken without swapping, where the system tells it.
std::optional<std::uint64_t> available_memory();

}  // namespace rainbench::os
