#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/runner/records.h"

// A child reads its names, one a line and then an empty line. It sends a Context once its device is open,
// then Started and a result for each name. It waits for a line after each record, so that what it prints
// belongs to one case, and so that the supervisor is idle while it times.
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

struct Worker {
  std::vector<std::string> command;
  std::chrono::duration<double> timeout{120};  // for each name
};

// All throw Failure when no child could go on, and os::Interrupted.

reports::Context identify(const Worker& worker);

// Gives each name exactly one attempt. A crash, hang or lost device costs one name, and a new child does
// the rest.
void supervise(const Worker& worker, std::vector<std::string> names,
               const std::function<void(const Attempt&)>& finished);

}  // namespace rainbench::cli
