#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace rainbench::gpu {

// Which parts of one allocation are taken.
class Slab {
 public:
  explicit Slab(std::uint64_t bytes) : bytes_(bytes) {}

  // The offset of the first gap that fits, if any does.
  std::optional<std::uint64_t> take(std::uint64_t bytes) {
    std::uint64_t gap = 0;
    for (const auto& [start, end] : taken_) {
      if (start - gap >= bytes) break;
      gap = end;
    }
    if (bytes_ - gap < bytes) return std::nullopt;
    taken_.emplace(gap, gap + bytes);
    return gap;
  }

  void give_back(std::uint64_t offset) { taken_.erase(offset); }
  [[nodiscard]] bool empty() const { return taken_.empty(); }

 private:
  std::uint64_t bytes_;
  std::map<std::uint64_t, std::uint64_t> taken_;  // from each start to its end
};

}  // namespace rainbench::gpu
