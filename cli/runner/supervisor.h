#pragma once

#include <optional>
#include <string>
#include <utility>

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
  std::string job;               // of a soak, as --job takes it
};

// Both throw Failure when no child could go on.

reports::Context identify(const WorkerLaunch& launch);

// Keeps a child at work. A crash, hang or lost device costs one attempt, and a new child makes the next.
class Supervisor {
 public:
  explicit Supervisor(WorkerLaunch launch) : launch_(std::move(launch)) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // By the request `task`. `context` names the shaders that the child must have.
  Attempt attempt(const std::string& task, const std::string& name, const reports::Context& context);
  // A crash while the device is closed counts against the last name.
  [[nodiscard]] std::optional<Attempt> finish();

  // The same in steps, for several children at once. Only open() waits for the device, and end() for the
  // work.
  void launch();
  void open();
  void begin(const std::string& task, const std::string& name);
  [[nodiscard]] bool can_end() { return link_->has_reply(); }
  Attempt end(const reports::Context& context);
  // After end() was interrupted: what the child had measured by then, if anything.
  std::optional<Attempt> unfinished();
  void hang_up();

 private:
  WorkerLaunch launch_;
  std::optional<WorkerLink> link_;
  bool opened_ = false;
  std::string name_;
  double start_ = 0;
};

}  // namespace rainbench::cli
