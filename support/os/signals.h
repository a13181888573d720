#pragma once

#include <stdexcept>

namespace rainbench::os {

class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int signal);

  // Ends the process as the signal would have, so that a calling script stops too.
  [[noreturn]] void end_process() const;

 private:
  int signal_;
};

// While one lives, Ctrl-C, SIGTERM and SIGHUP are noted for throw_if_interrupted() and end nothing. On
// Windows, so are Ctrl-Break and the closing of the console.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

// Throws once for each signal noted.
void throw_if_interrupted();

}  // namespace rainbench::os
