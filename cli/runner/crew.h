#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/runner/supervisor.h"

namespace rainbench::cli {

// Shares the names among up to `jobs` children, and reports each attempt as it ends.
void attempt_all(const WorkerLaunch& launch, std::size_t jobs, const std::string& task,
                 const std::vector<std::string>& names, reports::Context& context,
                 const std::function<void(const Attempt&)>& report);

}  // namespace rainbench::cli
