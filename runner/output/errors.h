#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "reports/verdict/ledger.h"
#include "support/error.h"

namespace rainbench {

enum class Exit { passed = 0, failed = 1, bad_input = 2, no_device = 3 };

inline Exit exit_for(const reports::Verdict& verdict) {
  return verdict.passed() ? Exit::passed : Exit::failed;
}

// For a command that prints no verdict unless it fails.
Exit exit_for_quiet(const reports::Verdict& verdict);

// An error that knows its exit status, such as one that a child process reported.
struct Failure : std::runtime_error {
  Failure(Exit status, const std::string& message) : std::runtime_error(message), exit(status) {}

  Exit exit;
};

// Runs `work`, and starts the message of an InputError from it with `place`.
auto blaming(const std::string& place, const auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
}

// The message and exit status that any error deserves.
Failure classify(const std::exception& error);

// The whole of a main(): runs `program`, and turns what it throws into a message and an exit status.
int run_program(const std::function<Exit()>& program);

}  // namespace rainbench
