#include "kernels/particles/region_manager.h"

#include <cmath>

namespace rainbench::kernels {
namespace {

constexpr std::array<std::uint32_t, 3> slot_bit_of_axis{1, 4, 2};

}  // namespace

RegionManager::RegionManager(const ParticleParams& params)
    : slots_(params.regions),
      size_{2 * params.sight, slots_ == 8 ? 2 * params.sight : params.ceiling, 2 * params.sight} {
  move_to(params.camera);
}

void RegionManager::move_to(const Vec3& camera) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // The camera stays between the centres of the two live regions.
    if (slot_bit_of_axis[axis] < slots_)
      lowest_[axis] = static_cast<std::int64_t>(std::floor(camera[axis] / size_[axis] - 0.5));
  }
}

std::vector<Shift> RegionManager::follow(const Vec3& camera) {
  const RegionManager before = *this;
  move_to(camera);
  std::vector<Shift> shifts;
  for (std::uint32_t slot = 0; slot < slots_; ++slot) {
    if (before.region(slot) != region(slot)) shifts.push_back({slot, before.region(slot), region(slot)});
  }
  return shifts;
}

std::uint32_t RegionManager::slot_of_lowest() const {
  std::uint32_t slot = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) slot |= (lowest_[axis] & 1) != 0 ? slot_bit_of_axis[axis] : 0;
  return slot;
}

RegionIndex RegionManager::region(std::uint32_t slot) const {
  RegionIndex index = lowest_;
  const std::uint32_t further = slot ^ slot_of_lowest();
  for (std::size_t axis = 0; axis < 3; ++axis) index[axis] += (further & slot_bit_of_axis[axis]) != 0 ? 1 : 0;
  return index;
}

}  // namespace rainbench::kernels
