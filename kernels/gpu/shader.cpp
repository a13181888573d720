#include "kernels/gpu/shader.h"

#include <fmt/core.h>

#include <cstring>

#include "kernels/gpu/errors.h"

namespace rainbench::gpu {

Spirv embedded_spirv(std::string_view name) {
  for (const EmbeddedFile& file : embedded_shaders()) {
    if (file.name != name) continue;
    Spirv words(file.content.size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), file.content.data(), file.content.size());
    return words;
  }
  throw Error(fmt::format("there is no shader named '{}'", name));
}

std::string to_string(BindingKind kind) {
  constexpr std::array names{"storage buffer", "storage image", "sampled image",
                             "sampled image",  "sampler",       "uniform block"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace rainbench::gpu
