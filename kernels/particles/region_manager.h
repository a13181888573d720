#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "reference/params/effects.h"

namespace rainbench::kernels {

// Region n of an axis spans [n * size, (n + 1) * size).
using RegionIndex = std::array<std::int64_t, 3>;

struct Shift {
  std::uint32_t slot = 0;
  RegionIndex from{};
  RegionIndex to{};
};

// Keeps the 4 or 8 regions around the camera live. A slot (bit 0: x, bit 1: z, bit 2: y) holds the live
// region whose indices have those parities, so it moves only when the camera crosses a centre, and out of
// sight.
class RegionManager {
 public:
  // Takes `regions`, `sight`, `ceiling` and the first `camera`.
  explicit RegionManager(const ParticleParams& params);

  // Returns the slots that moved.
  std::vector<Shift> follow(const Vec3& camera);

  [[nodiscard]] const Vec3& region_size() const { return size_; }
  [[nodiscard]] const RegionIndex& lowest() const { return lowest_; }
  [[nodiscard]] std::uint32_t slot_of_lowest() const;
  [[nodiscard]] RegionIndex region(std::uint32_t slot) const;

 private:
  void move_to(const Vec3& camera);
  std::uint32_t slots_;
  Vec3 size_;
  RegionIndex lowest_{};
};

}  // namespace rainbench::kernels
