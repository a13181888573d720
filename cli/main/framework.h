#pragma once

#include <cstdlib>

#include "cli/shared_flags.h"
#include "reports/verdict/verdict.h"
#include "runner/console.h"
#include "runner/context.h"
#include "runner/errors.h"
#include "runner/plan/entries.h"
#include "runner/plan/selection.h"
#include "runner/worker/local_worker.h"
#include "support/error.h"

// What the GoogleTest and Google Benchmark programs share. Left alone, both frameworks exit 0 on a mistyped
// flag or an empty filter, and Google Benchmark on an error too.
namespace rainbench::cli {

class FrameworkRun {
 public:
  // Of a request after load_suite().
  explicit FrameworkRun(const Request& request) : worker(request, print_warning, std::chrono::seconds(120)) {}

  // Says what is about to run, and on what.
  void announce() {
    print_progress(device_banner(worker.context().device));
    if (!worker.left_out().empty()) print_progress(worker.left_out());
  }

  // A test that the framework has selected. It must leave a record in `results`.
  void require(const Task& task) { selected_.push_back(task); }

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
    results.context = worker.context();
    results.context.shard.count = shards;
    results.context.open = given_entries(results.context);
    for (const Task& task : selected_) add_selected(results.context.open, task);
    return reports::verdict_of(results);
  }

  Exit conclude(std::uint32_t shards = 1) {
    if (ending_) throw Failure(*ending_);
    if (empty()) throw InputError("nothing is selected");
    warn_of_unread_settings(worker.request(), selected_);
    print_progress(reports::verdict_line(verdict(shards)));
    return exit_for(verdict(shards));
  }

  LocalWorker worker;
  reports::Results results;

 private:
  Tasks selected_;
  std::optional<Failure> ending_;
};

}  // namespace rainbench::cli
