#include "kernels/headless/spirv_rules.h"

#include <map>
#include <spirv-tools/libspirv.hpp>
#include <spirv_cross/spirv.hpp>

#include "kernels/gpu/spirv.h"

namespace rainbench::gpu {

std::string fault_in(const Spirv& spirv, BlockLayout layout) {
  constexpr std::uint32_t spirv_1_5 = 0x10500;
  spvtools::SpirvTools validator(spirv.size() > 1 && spirv[1] > spirv_1_5 ? SPV_ENV_VULKAN_1_3
                                                                          : SPV_ENV_VULKAN_1_2);
  std::string complaint;
  validator.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (complaint.empty()) complaint = message;
      });
  spvtools::ValidatorOptions options;
  options.SetUniformBufferStandardLayout(layout >= BlockLayout::std430);
  options.SetScalarBlockLayout(layout == BlockLayout::scalar);
  options.SetAllowLocalSizeId(true);
  return validator.Validate(spirv.data(), spirv.size(), options) ? ""
                                                                 : complaint.substr(0, complaint.find('\n'));
}

ImageAccess::ImageAccess(std::uint32_t op, std::span<const std::uint32_t> operands)
    : gathers(op == spv::OpImageGather || op == spv::OpImageDrefGather) {
  if (op < spv::OpImageSampleImplicitLod || op > spv::OpImageDrefGather) return;
  samples = op != spv::OpImageFetch;
  compares = op == spv::OpImageSampleDrefImplicitLod || op == spv::OpImageSampleDrefExplicitLod ||
             op == spv::OpImageSampleProjDrefImplicitLod || op == spv::OpImageSampleProjDrefExplicitLod ||
             op == spv::OpImageDrefGather;
  needs_shares = samples && op != spv::OpImageSampleExplicitLod && op != spv::OpImageGather;
  // A mask says which operands follow it, in the order of its bits.
  std::size_t next = compares || gathers ? 3 : 2;
  const std::uint32_t mask = next < operands.size() ? operands[next++] : 0;
  for (const std::uint32_t bit : {spv::ImageOperandsBiasMask, spv::ImageOperandsLodMask,
                                  spv::ImageOperandsGradMask, spv::ImageOperandsGradMask}) {
    if ((mask & bit) != 0) levels.push_back(operands[next++]);
  }
  constexpr std::uint32_t constant =
      0U | spv::ImageOperandsConstOffsetMask | spv::ImageOperandsConstOffsetsMask;
  if ((mask & constant) != 0) constant_offset = operands[next];
  if ((mask & (constant | spv::ImageOperandsOffsetMask)) != 0) needs_shares = samples;
}

InstructionNeeds::InstructionNeeds(const Spirv& spirv) {
  std::map<std::uint32_t, std::vector<std::int32_t>> constants;
  struct Type {
    bool real = false;
    bool small = false;
  };
  std::map<std::uint32_t, Type> types;  // also of each pointer, by what it points to
  for (const auto& [op, words] : instructions_of(spirv)) {
    if (op == spv::OpTypeInt) types[words[1]] = {false, words[2] != 32};
    if (op == spv::OpTypeFloat) types[words[1]] = {true, words[2] < 32};
    if (op == spv::OpTypeVector) types[words[1]] = types[words[2]];
    if (op == spv::OpTypePointer) types[words[1]] = types[words[3]];
    if (op == spv::OpVariable || op == spv::OpAccessChain || op == spv::OpImageTexelPointer)
      types[words[2]] = types[words[1]];
    if (op == spv::OpConstant || op == spv::OpSpecConstant)
      constants[words[2]] = {static_cast<std::int32_t>(words[3])};
    if (op == spv::OpConstantNull || op == spv::OpSpecConstantOp) constants[words[2]] = {};
    if (op == spv::OpConstantComposite || op == spv::OpSpecConstantComposite) {
      for (const std::uint32_t part : words.subspan(3))
        constants[words[2]].insert(constants[words[2]].end(), constants[part].begin(), constants[part].end());
    }
    if (op >= spv::OpImageSampleImplicitLod && op <= spv::OpImageDrefGather) {
      const ImageAccess access(op, words.subspan(3));
      for (const std::int32_t texels : constants[access.constant_offset])
        offsets.push_back({texels, access.gathers});
    }
    const bool of_subgroup = op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap;
    const bool broadcast = op == spv::OpGroupNonUniformBroadcast || op == spv::OpGroupNonUniformQuadBroadcast;
    const bool atomic = op >= spv::OpAtomicLoad && op <= spv::OpAtomicExchange;
    subgroups |= of_subgroup;
    small_types_in_subgroups |= of_subgroup && types[words[1]].small;
    varying_broadcast |= broadcast && !constants.contains(words[5]);
    float_atomics |= atomic && types[words[1]].real;
    zeroed_shared_memory |=
        op == spv::OpVariable && words[3] == spv::StorageClassWorkgroup && words.size() > 4;
    group_size_by_id |= op == spv::OpExecutionModeId && words[2] == spv::ExecutionModeLocalSizeId;
  }
}

}  // namespace rainbench::gpu
