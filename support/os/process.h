#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A parent and its child talk by lines on a channel of their own, so that nothing a driver prints can be
// taken for a message.
namespace rainbench::os {

namespace native {
class Process;
}

std::filesystem::path own_executable();

// The first of that name on the PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

// Whether a library of this name, such as "renderdoc", is loaded into this process.
bool library_is_loaded(const std::string& name);

// Started in its own process group, so that Ctrl-C reaches only the parent. It is killed when this object is
// destroyed, and when this process (on Linux, the thread that started it) dies in any way. On
// macOS only a child that has made its Parent notices that.
class Child {
 public:
  enum class Event { line, ended, timed_out };
  struct Received {
    Event event = Event::ended;
    std::string line;  // without its newline
  };
  struct Ending {
    std::optional<int> exit_status;  // none after a signal or an exception
    std::string description;         // "exited with status 2", "was killed by signal 11 (Segmentation fault)"
  };

  // `command` starts with the program's path. `environment` holds NAME=VALUE pairs to add to our own.
  // Its allocations fail beyond `most_memory` bytes. Throws InputError if the program cannot be started.
  explicit Child(const std::vector<std::string>& command, const std::vector<std::string>& environment = {},
                 std::optional<std::size_t> most_memory = {});
  ~Child();

  // Adds the newline. A child that has ended shows at the next receive().
  void send(std::string_view line);

  // Throws Interrupted (signals.h) while an InterruptGuard has caught a signal.
  Received receive(std::chrono::duration<double> timeout);

  // What the child wrote to standard output and error since the last call: the last 64 KiB of it.
  std::string take_output();

  // Closes the channel, and does not wait.
  void hang_up();

  // Closes the channel, gives the child `grace` to end, then kills it.
  Ending finish(std::chrono::duration<double> grace);

 private:
  void pump(int milliseconds);

  std::unique_ptr<native::Process> process_;
  std::string pending_;
  std::string output_;
  std::optional<Ending> ending_;
};

// The child's end of the channel.
class Parent {
 public:
  // Throws InputError if this process was not started as a Child.
  Parent();

  void send(std::string_view line);

  // Waits; gives nothing once the parent has closed the channel.
  std::optional<std::string> receive();

 private:
  std::string pending_;
};

}  // namespace rainbench::os
