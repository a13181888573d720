#include "support/os/memory.h"

#include <climits>
#include <fstream>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace rainbench::os {

// Windows and macOS have no such file. Their drivers' budgets allow for the host's use.
std::optional<std::uint64_t> available_memory() {
  std::ifstream facts("/proc/meminfo");
  for (std::string word; facts >> word;) {
    if (std::uint64_t kibibytes = 0; word == "MemAvailable:" && facts >> kibibytes) return kibibytes << 10;
  }
  return std::nullopt;
}

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
}

}  // namespace rainbench::os
