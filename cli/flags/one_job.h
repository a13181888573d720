#pragma once

#include <vector>

#include "cli/command.h"
#include "cli/flags/config.h"
#include "passes/inputs/sources.h"

namespace rainbench::cli {

// PASS, --size and --format after the command's `own` flags; then the inputs and parameters.
std::vector<FlagGroup> one_job_flags(std::vector<Flag> own);

// What `render`, `check` and `export` are about. Nothing of the job's size is allocated before job().
struct OneJob {
  // Throws InputError.
  explicit OneJob(const Arguments& arguments);

  Job job();

  const Pass& pass;
  Config config;
  Format format;
  SourceFiles files;
  Sources sources;
  Extent size;
};

}  // namespace rainbench::cli
