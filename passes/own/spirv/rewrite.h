#pragma once

#include <map>
#include <string>

#include "kernels/gpu/spirv.h"

// All take valid SPIR-V, and throw InputError rather than give any other.
namespace rainbench::own {

// Makes these the defaults of the specialization constants, so that the group size and the arrays that follow
// from them are validated and reflected as they will run. The keys are names or ids.
gpu::Spirv with_constants(const gpu::Spirv& spirv, const std::map<std::string, double>& constants);

// Has each type of storage image, by id, declare the format that is bound to it.
gpu::Spirv with_bound_formats(const gpu::Spirv& spirv,
                              const std::map<std::uint32_t, gpu::StorageType>& types);

}  // namespace rainbench::own
