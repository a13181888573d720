#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/runner/link.h"
#include "cli/runner/records.h"

namespace rainbench::cli {

// One run of one case, row or picture.
struct Attempt {
  std::string name;
  reports::Status status = reports::Status::pass;
  std::string message;
  std::string output;  // what the child printed meanwhile
  double seconds = 0;
  std::optional<Record> result;  // none after a crash or hang
};

// Both throw Failure when no child could go on.

reports::Context identify(const WorkerLaunch& launch);

// Gives each name exactly one attempt, by the request `task`. A crash, hang or lost device costs one name,
// and a new child does the rest. `context` learns which replaced shaders ran.
void supervise(const WorkerLaunch& launch, const std::string& task, const std::vector<std::string>& names,
               reports::Context& context, const std::function<void(const Attempt&)>& finished);

}  // namespace rainbench::cli
