#pragma once

#include <atomic>

namespace rainbench {

// Marks work that keeps only the CPU busy, such as a reference. However long that takes, no driver has hung.
class HostWork {
 public:
  HostWork() { ++depth; }
  HostWork(const HostWork&) = delete;
  HostWork& operator=(const HostWork&) = delete;
  ~HostWork() { --depth; }

  static bool goes_on() { return depth > 0; }

 private:
  static inline std::atomic<int> depth = 0;
};

}  // namespace rainbench
