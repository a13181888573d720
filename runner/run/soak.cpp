#include <fmt/core.h>

#include <algorithm>

#include "bench/timing/sampler.h"
#include "conformance/soak/soak.h"
#include "passes/harness/verify.h"
#include "reports/results/units.h"
#include "runner/output/console.h"
#include "runner/run/run.h"

namespace rainbench {
namespace {

using conformance::Recipe;
using reports::CaseResult;
using reports::Status;

Task job_task(const Recipe& recipe) {
  return {Task::Kind::soak, conformance::soak_case(recipe.kernel()), recipe.pass, to_string(recipe)};
}

// The jobs of one kernel that have not gone wrong.
struct Tally {
  Task task;
  std::uint64_t passed = 0;
  std::uint64_t skipped = 0;
  std::string why_skipped;
  double seconds = 0;
  std::optional<reports::WorstValue> worst;
  std::string worst_job;
  reports::Evidence evidence;
  Words slow_jobs;

  void count(const Outcome& job) {
    seconds += job.seconds;
    if (job.skipped()) {
      ++skipped;
      why_skipped = job.message;
      return;
    }
    ++passed;
    const CaseResult& result = *job.as<CaseResult>();
    evidence.add(result.evidence);
    if (result.worst && (!worst || result.worst->share > worst->share)) {
      worst = result.worst;
      worst_job = job.task.job;
    }
    for (const std::string& note : result.notes) {
      if (note.starts_with(conformance::slow_note))
        print_warning(slow_jobs.emplace_back(note + ": " + job.task.job));
    }
  }

  // The kernel's case, from the outcome that ends it.
  [[nodiscard]] Outcome summed_into(Outcome last) const {
    if (!last.result) last.result = CaseResult{};
    auto& result = std::get<CaseResult>(*last.result);
    result.name = task.name;
    result.requested = why_skipped != judges_nothing_text;
    result.evidence.add(evidence);
    result.evidence.sketch.reset();  // of a job that no other run has
    result.notes.push_back(reports::counted(passed, "job") + " passed");
    if (skipped > 0) {
      result.notes.push_back(reports::counted(skipped, "job") + " not judged, the last because " +
                             why_skipped);
      print_warning(fmt::format("{}: {}", task.name, result.notes.back()));
    }
    if (last.passed() && worst) {
      result.worst = worst;
      result.notes.push_back("the worst value is of " + worst_job);
    }
    constexpr std::size_t most_listed = 100;
    std::copy_n(slow_jobs.begin(), std::min(slow_jobs.size(), most_listed), std::back_inserter(result.notes));
    if (slow_jobs.size() > most_listed)
      result.notes.push_back(fmt::format("and {} more slow jobs", slow_jobs.size() - most_listed));
    last.seconds += seconds;
    return last;
  }
};

struct Soak {
  const Plan& plan;
  Worker& worker;
  reports::SoakExtent& extent;
  const Report& report;
  std::map<std::string, Tally> open;  // by case
  double start = bench::steady_seconds();

  void run_rounds() {
    const Request& request = plan.request;
    if (plan.soak_job) {
      for (std::uint32_t round = 0; round < request.repeats; ++round) run_job(*plan.soak_job);
      return;
    }
    double reported = 0;
    for (std::uint32_t round = 0; !open.empty(); ++round) {
      for (const Pass& pass : all_passes()) {
        // Every kernel gets a job, however short the time.
        const double seconds = bench::steady_seconds() - start;
        if (round > 0 && seconds >= *request.soak_seconds) return;
        if (seconds >= reported + 5) {
          print_step(fmt::format("[soak {:.0f}/{:g} s] {}", seconds, *request.soak_seconds,
                                 reports::counted(extent.jobs, "job")));
          reported = seconds;
        }
        if (std::ranges::none_of(open, [&](const auto& each) { return each.second.task.pass == &pass; }))
          continue;
        conformance::Dice dice(fmt::format("soak {} {}", pass.name, round), request.options.suite.seed);
        run_job(conformance::draw_recipe(pass, request.options.suite, dice));
      }
    }
  }

  void run_job(Recipe recipe) {
    ++extent.jobs;
    for (const std::string& variant : recipe.pass->variants()) {
      recipe.variant = variant;
      if (!open.contains(job_task(recipe).name)) continue;
      const Outcome outcome = worker.run(job_task(recipe));
      extent.seconds = bench::steady_seconds() - start;
      if (outcome.went_wrong()) {
        // To hang or lose a device again and again would harm its other users.
        conclude(outcome.status == Status::fail && !plan.soak_job ? shrunk(recipe, outcome) : outcome);
      } else {
        open.at(outcome.task.name).count(outcome);
      }
    }
  }

  Outcome shrunk(const Recipe& recipe, Outcome failure) {
    constexpr double most_seconds = 20;
    // What is left is often only just wrong, so the first job says how grave the fault is.
    const std::string first_job = fmt::format("{}, with {}", failure.task.job, failure.message);
    print_progress("Shrinking a wrong job: " + first_job);
    const double since = bench::steady_seconds();
    const auto fails_too = [&](const Recipe& candidate) {
      if (bench::steady_seconds() - since > most_seconds) return false;
      const Outcome outcome = worker.run(job_task(candidate));
      if (outcome.status == Status::fail) failure = outcome;
      return outcome.status == Status::fail;
    };
    try {
      conformance::shrink(recipe, fails_too);
    } catch (const std::exception&) {
      conclude(failure);  // Ctrl-C must not lose it
      throw;
    }
    print_progress("Shrunk to: " + failure.task.job);
    start += bench::steady_seconds() - since;
    std::get<CaseResult>(*failure.result).notes.push_back("shrunk from " + first_job);
    return failure;
  }

  void conclude(const Outcome& last) { report(open.extract(last.task.name).mapped().summed_into(last)); }

  void conclude_the_rest() {
    // Many jobs show little, as where no particle is in view.
    constexpr std::size_t fewest_telling = 20;
    const auto thin =
        std::ranges::count_if(open, [](const auto& each) { return each.second.passed < fewest_telling; });
    if (thin > 0 && !plan.soak_job)
      print_warning(fmt::format("{} had under {} jobs, which shows little: soak for longer",
                                reports::counted(thin, "kernel"), fewest_telling));
    while (!open.empty()) {
      const Tally& tally = open.begin()->second;
      conclude(tally.passed > 0 ? Outcome{tally.task} : Outcome{tally.task, Status::skip, tally.why_skipped});
    }
  }
};

}  // namespace

void run_soak(const Plan& plan, const Tasks& kernels, Worker& worker, reports::SoakExtent& extent,
              const Report& report) {
  Soak soak{plan, worker, extent, report};
  for (const Task& task : kernels) soak.open.emplace(task.name, Tally{task});
  try {
    soak.run_rounds();
  } catch (const std::exception&) {
    std::erase_if(soak.open, [](const auto& each) { return each.second.passed == 0; });
    soak.conclude_the_rest();
    throw;
  }
  soak.conclude_the_rest();
  worker.finish(report);
}

}  // namespace rainbench
