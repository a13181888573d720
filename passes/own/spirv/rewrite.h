#pragma once

#include <map>
#include <string>

#include "kernels/gpu/spirv.h"
#include "passes/own/spirv/module.h"

// Those that give SPIR-V throw InputError rather than give any that is invalid.
namespace rainbench::own {

struct Constant {
  std::uint32_t number = 0;
  std::string name;  // empty if it has none
  double value = 0;
};
std::vector<Constant> constants_of(const gpu::Spirv& spirv);

// Makes these the defaults of the specialization constants, so that the group size and the arrays that follow
// from them are validated and reflected as they will run. The keys are names or ids, and
// those that it lacks are passed over.
gpu::Spirv with_constants(const gpu::Spirv& spirv, const std::map<std::string, double>& constants);

// Has each type of storage image, by id, declare the format that is bound to it.
gpu::Spirv with_bound_formats(const gpu::Spirv& spirv, const std::map<Id, gpu::StorageType>& types);

// Vulkan wants a value for each channel of the image that is stored to.
void widen_stores(Module& module);
// WebGL starts every variable at zero, and shaders that were written for it rely on that.
void zero_variables(Module& module);

}  // namespace rainbench::own
