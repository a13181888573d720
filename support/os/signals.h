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

// While one lives, Ctrl-C, SIGTERM and SIGHUP are noted for throw_if_interrupted() and end nothing.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

// Throws once for each signal noted.
void throw_if_interrupted();

// Makes a write to a closed pipe, or past the file size limit, fail where it would end the process. Puts the
// null device in place of a closed standard stream, whose number a file or channel would otherwise take.
void survive_broken_output();

}  // namespace rainbench::os
