#include "kernels/headless/shader_needs.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <spirv_cross/spirv_cross.hpp>

#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {
namespace {

// As in a storage buffer, which is the most that Vulkan lets a device spend on shared memory.
struct Footprint {
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;

  [[nodiscard]] Footprint times(std::uint64_t count) const {
    return {divide_up(bytes, alignment) * alignment * count, alignment};
  }
  void append(Footprint member) {
    bytes = divide_up(bytes, member.alignment) * member.alignment + member.bytes;
    alignment = std::max(alignment, member.alignment);
  }
};

class SharedMemory : public spirv_cross::Compiler {
 public:
  using Compiler::Compiler;

  [[nodiscard]] std::uint64_t bytes() const {
    Footprint total;
    ir.for_each_typed_id<spirv_cross::SPIRVariable>(
        [&](std::uint32_t, const spirv_cross::SPIRVariable& variable) {
          if (variable.storage == spv::StorageClassWorkgroup)
            total.append(footprint_of(get_variable_data_type(variable)));
        });
    return total.bytes;
  }

 private:
  [[nodiscard]] Footprint footprint_of(const spirv_cross::SPIRType& type) const {
    Footprint whole;
    if (type.basetype == spirv_cross::SPIRType::Struct) {
      for (const std::uint32_t member : type.member_types) whole.append(footprint_of(get_type(member)));
      whole = whole.times(1);
    } else {
      const std::uint64_t scalar = type.basetype == spirv_cross::SPIRType::Boolean ? 4 : type.width / 8;
      whole = {scalar * type.vecsize, scalar * (type.vecsize == 3 ? 4 : type.vecsize)};
      if (type.columns > 1) whole = whole.times(type.columns);
    }
    for (std::size_t axis = 0; axis < type.array.size(); ++axis)
      whole = whole.times(type.array_size_literal[axis] ? type.array[axis]
                                                        : evaluate_constant_u32(type.array[axis]));
    return whole;
  }
};

}  // namespace

ShaderNeeds::ShaderNeeds(const Spirv& spirv, std::array<std::uint32_t, 3> group) : group_size(group) {
  const SharedMemory module(spirv);
  shared_bytes = module.bytes();
  for (const spv::Capability capability : module.get_declared_capabilities()) {
    // SPIR-V numbers these in the order of Vulkan's feature bits.
    if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad)
      subgroup_operations |= 1U << (capability - spv::CapabilityGroupNonUniform);
  }
}

std::string ShaderNeeds::beyond(const DeviceLimits& limits) const {
  const std::uint64_t invocations = std::uint64_t{group_size[0]} * group_size[1] * group_size[2];
  if (invocations > limits.group_invocations)
    return fmt::format("needs groups of {} invocations, where the limit is {}", invocations,
                       limits.group_invocations);
  if (shared_bytes > limits.shared_bytes)
    return fmt::format("needs {} bytes of shared memory, where the limit is {}", shared_bytes,
                       limits.shared_bytes);
  if (const VkSubgroupFeatureFlags lacking = subgroup_operations & ~limits.subgroup_operations) {
    constexpr std::array kinds{"basic",     "vote", "arithmetic", "ballot", "shuffle", "relative shuffle",
                               "clustered", "quad"};
    return fmt::format("needs {} subgroup operations, which are not offered",
                       kinds.at(std::countr_zero(lacking)));
  }
  return {};
}

}  // namespace rainbench::gpu
