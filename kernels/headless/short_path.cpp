#include "kernels/headless/short_path.h"

#include <algorithm>
#include <spirv_cross/spirv_cross.hpp>

namespace rainbench::gpu {

bool has_short_path(const Spirv& spirv) {
  constexpr std::uint32_t short_path_id = 102;  // as in common.glsl
  const auto constants = spirv_cross::Compiler(spirv).get_specialization_constants();
  return std::ranges::count(constants, short_path_id, &spirv_cross::SpecializationConstant::constant_id) > 0;
}

}  // namespace rainbench::gpu
