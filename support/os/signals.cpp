#include "support/os/signals.h"

#include <atomic>
#include <csignal>
#include <string>

#include "support/os/native.h"

namespace rainbench::os {
namespace {

int live_guards = 0;
std::atomic<int> noted_signal = 0;

}  // namespace

void native::note_signal(int signal) { noted_signal = signal; }

Interrupted::Interrupted(int signal)
    : std::runtime_error(signal == SIGINT ? "interrupted" : "stopped by signal " + std::to_string(signal)),
      signal_(signal) {}

InterruptGuard::InterruptGuard() {
  if (live_guards++ == 0) native::catch_interrupts(true);
}

InterruptGuard::~InterruptGuard() {
  if (--live_guards == 0) native::catch_interrupts(false);
}

void throw_if_interrupted() {
  if (const int signal = noted_signal.exchange(0)) throw Interrupted(signal);
}

}  // namespace rainbench::os
