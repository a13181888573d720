#include "support/os/signals.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "support/os/native.h"

namespace rainbench::os {

void Interrupted::end_process() const {
  std::fflush(nullptr);
  std::signal(signal_, SIG_DFL);
  std::raise(signal_);
  std::_Exit(128 + signal_);
}

void native::catch_interrupts(bool catching) {
  constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
  static std::array<struct sigaction, interrupts.size()> earlier_actions;
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < interrupts.size(); ++i) {
    if (catching) sigaction(interrupts[i], nullptr, &earlier_actions[i]);
    const bool under_nohup = interrupts[i] == SIGHUP && earlier_actions[i].sa_handler == SIG_IGN;
    sigaction(interrupts[i], catching && !under_nohup ? &action : &earlier_actions[i], nullptr);
  }
}

}  // namespace rainbench::os
