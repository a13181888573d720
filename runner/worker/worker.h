#pragma once

#include <chrono>
#include <optional>

#include "runner/request.h"
#include "runner/worker/protocol.h"
#include "support/os/process.h"

namespace rainbench {

struct WorkerLaunch {
  std::string role;  // "the base side", for messages
  Words command;
  Words environment;
  double timeout_seconds = 0;  // for each reply
  std::string loaded;          // the request's loaded_text(), for a worker of this build
  std::string shaders;         // the label that open() must find, if any
};

// A worker of this program for the tasks of a loaded request. It gets only the flags that the user gave, so
// that an older build in its place never meets one that is not needed.
WorkerLaunch task_worker(const Request& request);

// The child process that holds the device. A crash, hang or lost device costs one task, and a new process
// runs the next. Everything may throw os::Interrupted, and Failure when no process could go on.
class Worker {
 public:
  // Starts the process, and does not wait for it.
  explicit Worker(WorkerLaunch launch) : launch_(std::move(launch)) { restart(); }
  void restart();
  [[nodiscard]] bool alive() const { return alive_; }

  // Waits for the device. Throws InputError if it has other shaders than the launch names.
  reports::Context open();

  Outcome run(const Task& task);
  // A crash while the device is closed counts against the last task.
  std::optional<Outcome> finish();

  // The same in steps, for several workers at once. Only end() waits for the work.
  void begin(const Task& task);
  bool can_end() { return await_line(std::chrono::seconds(0)); }
  Outcome end();
  std::optional<Outcome> unfinished();  // after end() was interrupted: what was measured by then
  void hang_up();

  // The protocol itself, for a gate. The first throws InputError if the program is no worker of this version.
  void greet();
  void send(const protocol::Fields& request);
  // At least five fields, the absent ones empty. A crash, a hang or nonsense reads as a fatal reply.
  protocol::Fields receive();
  protocol::Fields ask(const protocol::Fields& request);
  protocol::Fields ask_status();  // prints the worker's warnings
  std::string last_words();       // the end of what it has printed, to follow a message

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  // Opening and closing a device is not the work that a short --timeout is meant for.
  [[nodiscard]] Seconds patience() const { return Seconds(std::max(launch_.timeout_seconds, 20.0)); }
  bool await_line(Seconds at_most);
  os::Child::Received next_line();
  std::string explain_silence(os::Child::Event event);

  WorkerLaunch launch_;
  std::optional<os::Child> child_;
  bool alive_ = false;
  bool greeted_ = false;
  bool has_replied_ = false;
  Clock::time_point silent_since_;
  std::optional<os::Child::Received> line_;

  Task task_;
  Clock::time_point start_;
  std::string so_far_;  // the task's latest record that came with `busy`
};

// Of the request's device and shaders, by a worker that does no more.
reports::Context identify(const Request& request);

}  // namespace rainbench
