#include "support/os/memory.h"

#include <fstream>
#include <string>

namespace rainbench::os {

// Windows has no such file. Its drivers' budgets allow for the host's use.
std::optional<std::uint64_t> available_memory() {
  std::ifstream facts("/proc/meminfo");
  for (std::string word; facts >> word;) {
    if (std::uint64_t kibibytes = 0; word == "MemAvailable:" && facts >> kibibytes) return kibibytes << 10;
  }
  return std::nullopt;
}

}  // namespace rainbench::os
