#pragma once

#include <cstdlib>

#include "cli/console.h"
#include "cli/errors.h"
#include "cli/flags/command_line.h"
#include "cli/flags/shared.h"
#include "cli/rig.h"
#include "cli/suite/entries.h"
#include "reports/verdict/verdict.h"
#include "support/error.h"

// What the GoogleTest and Google Benchmark programs share. Left alone, both frameworks exit 0 on a mistyped
// flag or an empty filter, and Google Benchmark on an error too.
namespace rainbench::cli {

class FrameworkRun {
 public:
  explicit FrameworkRun(const Arguments& arguments)
      : rig(arguments, print_warning, std::chrono::seconds(120)), arguments_(&arguments) {}

  // Says what is about to run, and on what.
  void announce() {
    print_progress(device_banner(rig.context().device));
    if (const std::string left_out = left_out_by_default(rig.context());
        !left_out.empty() && !arguments_->has("--suite"))
      print_progress(left_out);
  }

  // A test that the framework has selected. It must leave a record in `results`.
  void require(const char* kind, const std::string& name) {
    selected_.push_back(name);
    add_selected(entries_, kind, name);
  }

  // Runs one test's work, and gives the reason if that or an earlier one's ended the run: a lost device, say.
  std::optional<std::string> guard(const std::function<void()>& work) {
    try {
      if (!ending_) work();
    } catch (const std::exception& error) {
      ending_ = classify(error);
    }
    return ending_ ? std::optional<std::string>(ending_->what()) : std::nullopt;
  }

  [[nodiscard]] bool empty() const {
    return !ending_ && results.conformance.empty() && results.benchmarks.empty() &&
           results.unmeasured.empty();
  }

  // By the rules of `rainbench run`.
  reports::Verdict verdict(std::uint32_t shards = 1) {
    results.context = rig.context();
    results.context.shard.count = shards;
    results.context.open = given_entries(results.context);
    results.context.open.insert(results.context.open.end(), entries_.begin(), entries_.end());
    return reports::verdict_of(results);
  }

  Exit conclude(std::uint32_t shards = 1) {
    if (ending_) throw Failure(*ending_);
    if (empty()) throw InputError("nothing is selected");
    warn_of_unread_settings(*arguments_, selected_);
    print_progress(reports::verdict_line(verdict(shards)));
    return exit_for(verdict(shards));
  }

  Rig rig;
  reports::Results results;

 private:
  const Arguments* arguments_;
  std::vector<std::string> selected_;
  std::vector<reports::Entry> entries_;
  std::optional<Failure> ending_;
};

// For the words that the framework has left.
inline Exit run_with_flags(const Command& command, int argc, char** argv) {
  return parse_flags(command, {argv + 1, argv + argc}).run();
}

}  // namespace rainbench::cli
