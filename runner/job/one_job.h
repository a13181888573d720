#pragma once

#include "runner/request.h"

namespace rainbench {

// What `render`, `check` and `export` are about. Nothing of the job's size is allocated before take_job().
struct OneJob {
  Request request;
  std::string pass_name;
  std::optional<Extent> size;
  Format format = Format::rgba16f;

  const Pass* pass = nullptr;
  Sources sources;

  // Loads the request, and settles the pass, the sources and the size. Both throw InputError.
  void load();
  Job take_job();  // empties the sources, which hold the frame a second time
};

// The three commands. Each loads the job first.
Exit render(OneJob& asked, const std::optional<std::string>& named_variant, bool capture,
            const std::optional<std::filesystem::path>& path);
Exit check_port(OneJob& asked, const std::filesystem::path& file, Precision precision,
                const std::filesystem::path& folder);
Exit export_kit(OneJob& asked, const std::optional<std::string>& folder);

}  // namespace rainbench
