#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "reports/verdict/ledger.h"

namespace rainbench {

enum class Exit { passed = 0, failed = 1, bad_input = 2, no_device = 3 };

inline Exit exit_for(const reports::Verdict& verdict) {
  return verdict.passed() ? Exit::passed : Exit::failed;
}

// For a command that prints no verdict unless it fails.
Exit exit_for_quiet(const reports::Verdict& verdict);

// An error that knows its exit status, such as one that a child process reported.
class Failure : public std::runtime_error {
 public:
  Failure(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}

  [[nodiscard]] Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

// The message and exit status that any error deserves.
Failure classify(const std::exception& error);

// As a worker spells it; Exit::failed for anything else.
Exit exit_of(std::string_view status);

// The whole of a main(): runs `program`, and turns what it throws into a message and an exit status.
int run_program(const std::function<Exit()>& program);

}  // namespace rainbench
