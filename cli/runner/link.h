#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "cli/runner/protocol.h"
#include "reports/results/results.h"
#include "support/os/process.h"

namespace rainbench::cli {

inline constexpr double usual_timeout_seconds = 120;

struct WorkerLaunch {
  std::string role;  // "the base side", for messages
  std::vector<std::string> command;
  std::vector<std::string> environment;
  double timeout_seconds = 0;  // for each reply
};

// A worker of this program, with these flags.
WorkerLaunch own_worker(const std::vector<std::string>& words, double timeout_seconds);

// The parent's end of the line to one worker process. Everything may throw os::Interrupted.
class WorkerLink {
 public:
  explicit WorkerLink(const WorkerLaunch& launch);

  // Throws InputError if the program is no worker, or speaks another version.
  void await_greeting();
  void send(const protocol::Fields& request);
  // Whether receive() would not have to wait.
  bool has_reply() { return await_line(std::chrono::seconds(0)); }
  // At least five fields, the absent ones empty. A crash, a hang or nonsense reads as a fatal reply.
  protocol::Fields receive();
  protocol::Fields ask(const protocol::Fields& request);
  // Of a worker of this build: prints its warnings.
  // Each worker reads the user's files again, so it throws InputError if `context` names other shaders.
  protocol::Fields ask_status(const reports::Context& context);

  [[nodiscard]] bool alive() const { return alive_; }
  // The latest record that came with `busy` since the last call, if any.
  std::string take_so_far() { return std::exchange(so_far_, {}); }
  // What the worker has printed since the last call.
  std::string take_output() { return child_.take_output(); }
  // The end of that, to follow a message.
  std::string last_words();
  // Lets it close the device. finish() also waits for that, and says how it went wrong, if it did.
  void hang_up() { child_.hang_up(); }
  std::string finish();

 private:
  bool await_line(std::chrono::duration<double> at_most);
  os::Child::Received next_line();
  std::string explain_silence(os::Child::Event event);

  const WorkerLaunch* launch_;
  os::Child child_;
  std::chrono::steady_clock::time_point silent_since_;
  std::optional<os::Child::Received> line_;
  std::string so_far_;
  bool alive_ = true;
  bool has_replied_ = false;
};

}  // namespace rainbench::cli
