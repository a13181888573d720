#pragma once

#include <cstdlib>

#include "cli/shared_flags.h"
#include "reports/verdict/verdict.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "runner/plan/plan.h"
#include "runner/plan/selection.h"
#include "runner/worker/local_worker.h"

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

  // A test that the framework has selected. It is a crash if it or an earlier one ended the run.
  Outcome run(const Task& task) {
    selected_.push_back(task);
    std::optional<Record> record;
    guard([&] {
      if (task.kind == Task::Kind::time) check_settings(*task.pass, worker.request().config.settings);
      record = worker.run(task);
    });
    if (!record) return {task, reports::Status::crash, ending_->what()};
    Outcome outcome = outcome_of(task, *record);
    if (const auto* result = outcome.as<reports::CaseResult>()) results_.conformance.push_back(*result);
    if (const auto* row = outcome.as<reports::BenchmarkRow>()) results_.benchmarks.push_back(*row);
    if (const auto* row = outcome.as<reports::UnmeasuredRow>()) results_.unmeasured.push_back(*row);
    return outcome;
  }

  // What the work throws ends the run: a lost device, say.
  void guard(const std::function<void()>& work) {
    try {
      if (!ending_) work();
    } catch (const std::exception& error) {
      ending_ = classify(error);
    }
  }

  [[nodiscard]] bool empty() const { return !ending_ && selected_.empty(); }

  // By the rules of `rainbench run`.
  reports::Verdict verdict(std::uint32_t shards = 1) {
    results_.context = worker.context();
    results_.context.shard.count = shards;
    results_.context.open = given_entries(results_.context);
    for (const Task& task : selected_) add_selected(results_.context.open, task);
    return reports::verdict_of(results_);
  }

  Exit conclude(std::uint32_t shards = 1) {
    if (ending_) throw Failure(*ending_);
    if (empty()) throw InputError("nothing is selected");
    warn_of_unread_settings(worker.request(), selected_);
    print_progress(reports::verdict_line(verdict(shards)));
    return exit_for(verdict(shards));
  }

  LocalWorker worker;

 private:
  reports::Results results_;
  Tasks selected_;
  std::optional<Failure> ending_;
};

}  // namespace rainbench::cli
