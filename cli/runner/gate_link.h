#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/runner/gate_protocol.h"
#include "support/os/process.h"

namespace rainbench::cli {

// How to start one side's worker.
struct WorkerLaunch {
  std::string side;  // "base" or "new", for messages
  std::vector<std::string> command;
  std::vector<std::string> environment;
  double timeout_seconds = 0;  // for each reply
};

// The parent's end of the line to one worker process.
class WorkerLink {
 public:
  explicit WorkerLink(const WorkerLaunch& launch);

  // Throws InputError if the program is no worker, or speaks another version.
  void await_greeting();

  void send(const gate_protocol::Fields& request);

  // At least five fields, the absent ones empty. A crash, a hang or nonsense reads as a fatal reply.
  gate_protocol::Fields receive();

  [[nodiscard]] bool alive() const { return alive_; }

 private:
  std::string explain_silence(os::Child::Event event);

  const WorkerLaunch* launch_;
  os::Child child_;
  bool alive_ = true;
};

}  // namespace rainbench::cli
