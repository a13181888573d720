#pragma once

#include <set>

#include "kernels/gpu/shader.h"
#include "passes/own/source/request.h"

namespace rainbench::own {

struct LoadedShader {
  gpu::Spirv spirv;  // valid
  // What only a source tells.
  bool shadertoy = false;
  bool webgl = false;                                  // it may have been written for that
  std::set<std::string> declared;                      // names that the compiler may have dropped
  std::map<std::string, std::vector<double>> initial;  // of the uniforms that are declared with a value
};

// Reads SPIR-V, or has glslc compile source. Throws InputError with the cause. The caller adds the file's
// name.
LoadedShader load_shader(const ShaderRequest& request);

// Loads each shader once. Workers get their parent's, as text.
class ShaderCache {
 public:
  ShaderCache() = default;
  explicit ShaderCache(const std::string& text);
  [[nodiscard]] std::string text() const;
  const LoadedShader& load(const ShaderRequest& request);

 private:
  std::map<std::string, LoadedShader> loaded_;  // by a digest of the request
};

}  // namespace rainbench::own
