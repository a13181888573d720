#pragma once

#include "runner/request.h"

namespace rainbench {

// What `render`, `check` and `export` are about. Nothing of the job's size is allocated before job().
struct OneJob {
  Request request;
  std::string pass_name;
  std::optional<Extent> size;
  Format format = Format::rgba16f;

  const Pass* pass = nullptr;
  Sources sources;

  // Loads the request, and settles the pass, the sources and the size. Both throw InputError.
  void load();
  Job job();
};

}  // namespace rainbench
