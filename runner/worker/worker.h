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
WorkerLaunch task_worker(const Request& request, const char* role = "the worker",
                         const Words& environment = {});

using Report = std::function<void(const Outcome&)>;

// The child process that holds the device. A crash, hang or lost device costs one task, and a new process
// runs the next. Everything may throw os::Interrupted, and Failure when no process could go on.
class Worker {
 public:
  using Seconds = std::chrono::duration<double>;

  // Starts the process, and does not wait for it.
  explicit Worker(WorkerLaunch how) : launch(std::move(how)) { restart(); }
  void restart();
  [[nodiscard]] bool alive() const { return alive_; }

  // Lets it start on its device. Throws InputError if the program is no worker of this version.
  void greet();
  // Waits for the device. Throws InputError if it has other shaders than the launch names.
  reports::Context open();

  Outcome run(const Task& task);
  // A crash while the device is closed is reported against the last task.
  void finish(const Report& report);

  // The same in steps, for several workers at once.
  void begin(const Task& task);
  // False while it is still at work. If it is interrupted, it reports what was measured by then.
  bool end(Seconds at_most, const Report& report);
  void hang_up() { child_->hang_up(); }

  // Any request of the protocol. A row that is unmeasured is a skip, a wrong one fails, and nonsense is a
  // crash.
  void send(const Words& request);
  Outcome receive();
  Outcome ask(const Words& request);
  Outcome ask_status();      // prints the worker's warnings
  std::string last_words();  // the end of what it has printed, to follow a message

  WorkerLaunch launch;  // of the next process

 private:
  using Clock = std::chrono::steady_clock;

  // Opening and closing a device is not the work that a short --timeout is meant for.
  [[nodiscard]] Seconds patience() const { return Seconds(std::max(launch.timeout_seconds, 20.0)); }
  [[nodiscard]] double seconds() const { return Seconds(Clock::now() - start_).count(); }  // of the task
  std::optional<Outcome> await_reply(Seconds at_most);
  std::optional<Outcome> await_task(Seconds at_most);
  std::string explain_silence(os::Child::Event event);

  std::optional<os::Child> child_;
  bool alive_ = false;
  bool greeted_ = false;
  bool has_replied_ = false;
  Clock::time_point silent_since_;

  Task task_;
  Clock::time_point start_;
  std::string so_far_;  // the task's latest record that came with `busy`
};

// The exit status that a reply other than `ok` calls for.
Exit exit_of(const Outcome& outcome);

// Of the request's device and shaders, by a worker that does no more.
reports::Context identify(const Request& request);

// The other end, which is the whole of a worker process: it answers its parent until that hangs up.
Exit serve(Request request);

}  // namespace rainbench
