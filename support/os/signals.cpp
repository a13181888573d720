#include "support/os/signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace rainbench::os {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, interrupts.size()> earlier_actions;
int live_guards = 0;
std::atomic<int> noted_signal = 0;

void note_signal(int signal) { noted_signal = signal; }

}  // namespace

Interrupted::Interrupted(int signal)
    : std::runtime_error(signal == SIGINT ? "interrupted" : "stopped by signal " + std::to_string(signal)),
      signal_(signal) {}

void Interrupted::end_process() const {
  std::fflush(nullptr);
  std::signal(signal_, SIG_DFL);
  std::raise(signal_);
  std::_Exit(128 + signal_);
}

InterruptGuard::InterruptGuard() {
  if (live_guards++ > 0) return;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < interrupts.size(); ++i) {
    sigaction(interrupts[i], nullptr, &earlier_actions[i]);
    const bool under_nohup = interrupts[i] == SIGHUP && earlier_actions[i].sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(interrupts[i], &action, nullptr);
  }
}

InterruptGuard::~InterruptGuard() {
  if (--live_guards > 0) return;
  for (std::size_t i = 0; i < interrupts.size(); ++i) sigaction(interrupts[i], &earlier_actions[i], nullptr);
}

void throw_if_interrupted() {
  if (const int signal = noted_signal.exchange(0)) throw Interrupted(signal);
}

void survive_broken_output() {
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The lowest free number is this one.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace rainbench::os
