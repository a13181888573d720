#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "support/error.h"
#include "support/os/native.h"

#ifdef __linux__
#include <sys/prctl.h>
#else
extern "C" char** environ;
#endif

namespace rainbench::os::native {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

namespace {

constexpr int channel_in_child = 3;

// Output goes to a pipe and not a socket, which a driver could not open as /dev/stderr.
enum class Link { socket, pipe };

// Of a pipe, the end to read comes first.
std::array<Descriptor, 2> ends_of(Link link) {
  std::array<int, 2> ends{};
  if ((link == Link::pipe ? pipe(ends.data()) : socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data())) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a channel to a child");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void send_all(int channel, std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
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

struct Process::Handles {
  pid_t pid = 0;
  Descriptor channel;
  Descriptor printed;
};

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment,
                 std::optional<std::size_t> most_memory)
    : handles_(std::make_unique<Handles>()) {
  std::vector<std::string> words = command;
  std::vector<std::string> entries = environment_with(environment);
  const std::vector<char*> argv = null_terminated(words);
  const std::vector<char*> envp = null_terminated(entries);
  // macOS cannot make an end and mark it in one call, and another thread's child must not get it in between.
  static std::mutex starting;
  const std::scoped_lock alone(starting);
  auto [our_channel, its_channel] = ends_of(Link::socket);
  auto [printed, its_output] = ends_of(Link::pipe);
  auto [exec_error, its_exec_error] = ends_of(Link::pipe);

  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a child");
  if (pid == 0) {
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent) _exit(127);
    if (most_memory) {
      const rlimit limit{*most_memory, *most_memory};
      setrlimit(RLIMIT_DATA, &limit);
    }
    dup2(its_output.get(), STDOUT_FILENO);
    dup2(its_output.get(), STDERR_FILENO);
    dup2(its_channel.get(), channel_in_child);
    fcntl(channel_in_child, F_SETFD, 0);
    execve(argv[0], argv.data(), envp.data());
    const int code = errno;
    _exit(::write(its_exec_error.get(), &code, sizeof code) < 0 ? 126 : 127);
  }
  handles_->pid = pid;
  handles_->channel = std::move(our_channel);
  handles_->printed = std::move(printed);
  its_exec_error = {};
  if (int code = 0; ::read(exec_error.get(), &code, sizeof code) > 0) {
    waitpid(pid, nullptr, 0);
    throw InputError(fmt::format("cannot run '{}': {}", command.front(), std::strerror(code)));
  }
}

Process::~Process() = default;

void Process::write(std::string_view bytes) { send_all(handles_->channel.get(), bytes); }

void Process::stop_writing() { shutdown(handles_->channel.get(), SHUT_WR); }

// One read takes all that a pipe holds.
void Process::read(int milliseconds, std::string& sent, std::string& printed) {
  std::array<pollfd, 2> waits{{{handles_->channel.get(), POLLIN, 0}, {handles_->printed.get(), POLLIN, 0}}};
  if (poll(waits.data(), waits.size(), milliseconds) <= 0) return;
  if (waits[0].revents != 0 && !append_from(waits[0].fd, sent)) handles_->channel = {};
  if (waits[1].revents != 0 && !append_from(waits[1].fd, printed)) handles_->printed = {};
}

bool Process::channel_is_open() const { return static_cast<bool>(handles_->channel); }

void Process::kill() { ::kill(-handles_->pid, SIGKILL); }

// Leaves the child unreaped, so that its group's number cannot pass to a stranger before the kill.
bool Process::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, handles_->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::optional<Child::Ending> Process::reap() {
  int status = 0;
  if (waitpid(handles_->pid, &status, WNOHANG) != handles_->pid) return std::nullopt;
  if (WIFEXITED(status))
    return {{WEXITSTATUS(status), fmt::format("exited with status {}", WEXITSTATUS(status))}};
  return {{std::nullopt,
           fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))}};
}

bool open_parent_channel() {
  struct stat status{};
  if (fstat(channel_in_child, &status) != 0 || !S_ISSOCK(status.st_mode)) return false;
  fcntl(channel_in_child, F_SETFD, FD_CLOEXEC);
#ifndef __linux__
  // Here nothing ends a child with its parent, and one that hangs in a driver never reads the channel's end.
  std::thread([parent = getppid()] {
    while (getppid() == parent) sleep(1);
    raise(SIGKILL);
  }).detach();
#endif
  return true;
}

void write_to_parent(std::string_view bytes) { send_all(channel_in_child, bytes); }

bool read_from_parent(std::string& text) { return append_from(channel_in_child, text); }

}  // namespace rainbench::os::native
