#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "passes/harness/suite.h"
#include "reports/results/results.h"

namespace rainbench::conformance {

struct Listener {
  std::function<void(const std::string& name)> started;
  std::function<void(const reports::CaseResult&)> finished;  // pass, fail or skip
};

// Needs no device.
std::vector<std::string> case_names(const SuiteOptions& options, Sources& sources);

// Runs the named cases in order, once in a process. A failure's pictures go below `out`/failures/.
// A lost device ends the run with gpu::DeviceLost, its case unfinished.
void run_cases(gpu::Headless& gpu, const SuiteOptions& options, Sources& sources,
               const std::vector<std::string>& names, const std::filesystem::path& out,
               const Listener& listener);

}  // namespace rainbench::conformance
