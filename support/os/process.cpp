#include "support/os/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "support/error.h"
#include "support/os/descriptor.h"
#include "support/os/signals.h"

namespace rainbench::os {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int channel_in_child = 3;
constexpr std::size_t kept_output_bytes = 1 << 16;

std::array<Descriptor, 2> connected_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a channel to a child");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// A pipe and not a socket, which a driver could not open as /dev/stderr.
std::array<Descriptor, 2> read_and_write_ends() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe to a child");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void send_line(int channel, std::string_view line) {
  const std::string whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = ::send(channel, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

// False at the end of the stream.
bool append_from(int descriptor, std::string& text) {
  std::array<char, 1 << 16> block{};
  const ssize_t count = read(descriptor, block.data(), block.size());
  if (count > 0) text.append(block.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<std::string> pop_line(std::string& pending) {
  const std::size_t end = pending.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = pending.substr(0, end);
  pending.erase(0, end + 1);
  return line;
}

std::vector<std::string> environment_with(const std::vector<std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& entry : added) {
    const std::string name = entry.substr(0, entry.find('=')) + '=';
    std::erase_if(entries, [&](const std::string& old) { return old.starts_with(name); });
    entries.push_back(entry);
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

std::filesystem::path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool progress_goes_to_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && kind != nullptr && std::string_view(kind) != "dumb";
}

bool library_is_loaded(const std::string& name) {
  void* library = dlopen(("lib" + name + ".so").c_str(), RTLD_NOW | RTLD_NOLOAD);
  return library != nullptr && dlclose(library) == 0;
}

struct Child::State {
  pid_t pid = 0;
  Descriptor channel;
  Descriptor printed;
  std::string pending;
  std::string output;
  std::optional<Ending> ending;

  ~State() {
    if (pid > 0) kill_and_reap();
  }

  // Reads what arrives within the time. False if nothing did.
  bool pump(int milliseconds) {
    std::array<pollfd, 2> waits{{{channel.get(), POLLIN, 0}, {printed.get(), POLLIN, 0}}};
    if (poll(waits.data(), waits.size(), milliseconds) <= 0) return false;
    if (waits[0].revents != 0 && !append_from(channel.get(), pending)) channel = {};
    if (waits[1].revents != 0 && !append_from(printed.get(), output)) printed = {};
    if (output.size() > kept_output_bytes) output.erase(0, output.size() - kept_output_bytes);
    return true;
  }

  // Leaves the child unreaped, so that its group's number cannot pass to a stranger before the kill.
  [[nodiscard]] bool has_ended() const {
    siginfo_t info{};
    return ending || waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  void kill_and_reap() {
    if (ending) return;
    kill(-pid, SIGKILL);
    // A process stuck inside a hung driver may never die, and must not take the parent with it.
    const auto deadline = Clock::now() + std::chrono::seconds(10);
    while (!has_ended() && Clock::now() < deadline) pump(1);
    int status = 0;
    if (waitpid(pid, &status, WNOHANG) != pid) {
      ending = {std::nullopt, "could not be killed"};
    } else if (WIFEXITED(status)) {
      ending = {WEXITSTATUS(status), fmt::format("exited with status {}", WEXITSTATUS(status))};
    } else {
      ending = {std::nullopt,
                fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))};
    }
  }
};

Child::Child(const std::vector<std::string>& command, const std::vector<std::string>& environment)
    : state_(std::make_unique<State>()) {
  std::vector<std::string> words = command;
  std::vector<std::string> entries = environment_with(environment);
  const std::vector<char*> argv = null_terminated(words);
  const std::vector<char*> envp = null_terminated(entries);
  auto [our_channel, its_channel] = connected_pair();
  auto [printed, its_output] = read_and_write_ends();
  auto [exec_error, its_exec_error] = read_and_write_ends();

  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a child");
  if (pid == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(127);
    dup2(its_output.get(), STDOUT_FILENO);
    dup2(its_output.get(), STDERR_FILENO);
    dup2(its_channel.get(), channel_in_child);
    fcntl(channel_in_child, F_SETFD, 0);
    execve(argv[0], argv.data(), envp.data());
    const int code = errno;
    _exit(write(its_exec_error.get(), &code, sizeof code) < 0 ? 126 : 127);
  }
  state_->pid = pid;
  state_->channel = std::move(our_channel);
  state_->printed = std::move(printed);
  its_exec_error = {};
  if (int code = 0; read(exec_error.get(), &code, sizeof code) > 0) {
    throw InputError(fmt::format("cannot run '{}': {}", command.front(), std::strerror(code)));
  }
}

Child::~Child() = default;

void Child::send(std::string_view line) { send_line(state_->channel.get(), line); }

Child::Received Child::receive(std::chrono::duration<double> timeout) {
  constexpr int look_for_signals_ms = 50;
  const auto start = Clock::now();
  for (bool late = false;;) {
    throw_if_interrupted();
    if (auto line = pop_line(state_->pending)) return {Event::line, std::move(*line)};
    if (!state_->channel) return {Event::ended, {}};
    if (late) return {Event::timed_out, {}};
    // One more look after the deadline: we may have been suspended while the child answered.
    late = Clock::now() - start >= timeout;
    state_->pump(late ? 0 : look_for_signals_ms);
  }
}

std::string Child::take_output() {
  state_->pump(0);  // one read takes all that a pipe holds
  return std::exchange(state_->output, {});
}

Child::Ending Child::finish(std::chrono::duration<double> grace) {
  shutdown(state_->channel.get(), SHUT_WR);
  const auto start = Clock::now();
  while (!state_->has_ended() && Clock::now() - start < grace) state_->pump(2);
  state_->kill_and_reap();
  return *state_->ending;
}

Parent::Parent() {
  struct stat status{};
  if (fstat(channel_in_child, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    throw InputError("this command is internal: rainbench starts it by itself");
  }
  fcntl(channel_in_child, F_SETFD, FD_CLOEXEC);
}

void Parent::send(std::string_view line) { send_line(channel_in_child, line); }

std::optional<std::string> Parent::receive() {
  for (;;) {
    if (auto line = pop_line(pending_)) return line;
    if (!append_from(channel_in_child, pending_)) return std::nullopt;
  }
}

}  // namespace rainbench::os
