#pragma once

#include "passes/own/source/load.h"

namespace rainbench::own {

struct Draft {
  std::string manifest;  // as JSON, with null for what the user must fill in
  std::string blanks;    // those in words, if there are any
};

// A step for each shader, whose paths start from `folder`. Where a step reads one image, that is the input or
// what the step before wrote, and the one that the last writes is the output. Throws InputError.
Draft draft_manifest(const std::vector<ShaderRequest>& shaders, const std::filesystem::path& folder,
                     ShaderCache& cache);

}  // namespace rainbench::own
