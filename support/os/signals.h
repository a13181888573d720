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

// Makes a write past the file size limit fail as one on a full disk does, where it would end the process.
void survive_file_size_limit();

}  // namespace rainbench::os
