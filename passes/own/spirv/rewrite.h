#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernels/gpu/shader.h"
#include "reference/params/types.h"

// All take valid SPIR-V, and throw InputError rather than give any other.
namespace rainbench::own {

// Makes these the defaults of the specialization constants, so that the group size and the arrays that follow
// from them are validated and reflected as they will run. The keys are names or ids.
gpu::Spirv with_constants(const gpu::Spirv& spirv, const std::map<std::string, double>& constants);

// Sets the constant of kernels/common/target.glsl, if the shader declares it and leaves it at 0.
gpu::Spirv with_target_format(const gpu::Spirv& spirv, Format target);

struct StorageType {
  std::optional<Format> format;  // none if its variables are bound to several
  bool read = false;
};

// Has each type of storage image, by id, declare the format that is bound to it.
gpu::Spirv with_storage_formats(const gpu::Spirv& spirv, const std::map<std::uint32_t, StorageType>& types);

}  // namespace rainbench::own
