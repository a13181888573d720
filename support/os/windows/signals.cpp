#include "support/os/signals.h"

#include <csignal>
#include <cstdlib>

#include "support/os/native.h"
#include "support/os/windows/win32.h"

namespace rainbench::os {
namespace {

BOOL WINAPI note_console_event(DWORD event) {
  const bool from_keyboard = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  native::note_signal(from_keyboard ? SIGINT : SIGTERM);
  // After the other events Windows ends the process once this thread returns, or within a few seconds.
  if (!from_keyboard) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void Interrupted::end_process() const { std::exit(static_cast<int>(STATUS_CONTROL_C_EXIT)); }

void native::catch_interrupts(bool catching) {
  SetConsoleCtrlHandler(note_console_event, catching ? TRUE : FALSE);
}

}  // namespace rainbench::os
