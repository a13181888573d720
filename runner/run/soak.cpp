#include "runner/run/soak.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "bench/timing/sampler.h"
#include "conformance/soak/draw.h"
#include "conformance/soak/run.h"
#include "conformance/soak/shrink.h"
#include "reports/results/units.h"
#include "runner/console.h"

namespace rainbench {
namespace {

using conformance::Recipe;
using reports::CaseResult;
using reports::Status;

class Soak {
 public:
  Soak(const Plan& plan, const Tasks& kernels, const WorkerLaunch& launch, SoakReport report)
      : plan_(&plan), worker_(launch), report_(std::move(report)) {
    for (const Task& task : kernels) open_.emplace(task.name, Tally{task});
  }

  void run();

 private:
  struct Tally {
    Task task;
    std::uint64_t passed = 0;
    std::uint64_t skipped = 0;
    std::string why_skipped;
    double seconds = 0;
    std::optional<reports::WorstValue> worst;
    std::string worst_job;
    reports::Evidence evidence;
    std::vector<std::string> slow_jobs;
  };

  void run_rounds();
  void run_job(Recipe recipe);
  void count(const Outcome& outcome);
  Outcome shrunk(const Recipe& recipe, Outcome failure);
  void conclude(Outcome outcome);
  void conclude_the_rest();

  const Plan* plan_;
  Worker worker_;
  SoakReport report_;
  std::map<std::string, Tally> open_;  // by case
  reports::SoakExtent extent_;
  double start_ = bench::steady_seconds();
};

Task job_task(const Recipe& recipe) {
  return {Task::Kind::soak, conformance::soak_case(recipe.kernel()), recipe.pass, to_string(recipe)};
}

void Soak::run() {
  try {
    run_rounds();
  } catch (const std::exception&) {
    std::erase_if(open_, [](const auto& kernel) { return kernel.second.passed == 0; });
    conclude_the_rest();
    throw;
  }
  conclude_the_rest();
  if (const std::optional<Outcome> crash = worker_.finish()) report_(*crash, extent_);
}

void Soak::run_rounds() {
  const Request& request = plan_->request;
  if (plan_->soak_job) {
    for (std::uint32_t round = 0; round < request.repeats; ++round) run_job(*plan_->soak_job);
    return;
  }
  double reported = 0;
  for (std::uint32_t round = 0; !open_.empty(); ++round) {
    for (const Pass& pass : all_passes()) {
      const double seconds = bench::steady_seconds() - start_;
      if (round > 0 && seconds >= *request.soak_seconds)
        return;  // every kernel gets a job, however short the time
      if (seconds >= reported + 5) {
        print_step(fmt::format("[soak {:.0f}/{:g} s] {}", seconds, *request.soak_seconds,
                               reports::counted(extent_.jobs, "job")));
        reported = seconds;
      }
      const auto is_open = [&](const auto& kernel) { return kernel.second.task.pass == &pass; };
      if (std::ranges::none_of(open_, is_open)) continue;
      conformance::Dice dice(fmt::format("soak {} {}", pass.name, round), request.options.suite.seed);
      run_job(conformance::draw_recipe(pass, request.options.suite, dice));
    }
  }
}

void Soak::run_job(Recipe recipe) {
  const bool given = plan_->soak_job.has_value();
  ++extent_.jobs;
  for (const std::string& variant : recipe.pass->variants()) {
    recipe.variant = variant;
    if (!open_.contains(job_task(recipe).name)) continue;
    const Outcome outcome = worker_.run(job_task(recipe));
    extent_.seconds = bench::steady_seconds() - start_;
    if (outcome.status == Status::pass || outcome.status == Status::skip) {
      count(outcome);
    } else {
      // To hang or lose a device again and again would harm its other users.
      conclude(outcome.status == Status::fail && !given ? shrunk(recipe, outcome) : outcome);
    }
  }
}

void Soak::count(const Outcome& outcome) {
  Tally& tally = open_.at(outcome.task.name);
  tally.seconds += outcome.seconds;
  if (outcome.status == Status::skip) {
    ++tally.skipped;
    tally.why_skipped = outcome.message;
    return;
  }
  ++tally.passed;
  const auto& result = std::get<CaseResult>(*outcome.result);
  tally.evidence.add(result.evidence);
  if (result.worst && (!tally.worst || result.worst->share > tally.worst->share)) {
    tally.worst = result.worst;
    tally.worst_job = outcome.task.job;
  }
  for (const std::string& note : result.notes) {
    if (!note.starts_with(conformance::slow_note)) continue;
    tally.slow_jobs.push_back(fmt::format("{}: {}", note, outcome.task.job));
    print_warning(tally.slow_jobs.back());
  }
}

Outcome Soak::shrunk(const Recipe& recipe, Outcome failure) {
  constexpr double most_seconds = 20;
  // What is left is often only just wrong, so the first job says how grave the fault is.
  const std::string first_job = fmt::format("{}, with {}", failure.task.job, failure.message);
  print_progress("Shrinking a wrong job: " + first_job);
  const double start = bench::steady_seconds();
  const auto fails_too = [&](const Recipe& candidate) {
    if (bench::steady_seconds() - start > most_seconds) return false;
    Outcome outcome = worker_.run(job_task(candidate));
    if (outcome.status != Status::fail) return false;
    failure = std::move(outcome);
    return true;
  };
  try {
    conformance::shrink(recipe, fails_too);
  } catch (const std::exception&) {
    conclude(failure);  // Ctrl-C must not lose it
    throw;
  }
  print_progress("Shrunk to: " + failure.task.job);
  start_ += bench::steady_seconds() - start;
  std::get<CaseResult>(*failure.result).notes.push_back("shrunk from " + first_job);
  return failure;
}

void Soak::conclude(Outcome outcome) {
  const Tally tally = std::move(open_.extract(outcome.task.name).mapped());
  if (!outcome.result) outcome.result = CaseResult{};
  auto& result = std::get<CaseResult>(*outcome.result);
  result.name = outcome.task.name;
  result.requested = true;
  result.evidence.add(tally.evidence);
  result.evidence.sketch.reset();  // of a job that no other run has
  result.notes.push_back(reports::counted(tally.passed, "job") + " passed");
  if (tally.skipped > 0) {
    result.notes.push_back(fmt::format("{} not judged, the last because {}",
                                       reports::counted(tally.skipped, "job"), tally.why_skipped));
    print_warning(fmt::format("{}: {}", outcome.task.name, result.notes.back()));
  }
  if (outcome.status == Status::pass && tally.worst) {
    result.worst = tally.worst;
    result.notes.push_back("the worst value is of " + tally.worst_job);
  }
  constexpr std::size_t most_listed = 100;
  for (std::size_t i = 0; i < std::min(tally.slow_jobs.size(), most_listed); ++i)
    result.notes.push_back(tally.slow_jobs[i]);
  if (tally.slow_jobs.size() > most_listed)
    result.notes.push_back(fmt::format("and {} more slow jobs", tally.slow_jobs.size() - most_listed));
  outcome.seconds += tally.seconds;
  report_(outcome, extent_);
}

void Soak::conclude_the_rest() {
  // Many jobs show little, as where no particle is in view.
  constexpr std::size_t fewest_telling = 20;
  const auto thin =
      std::ranges::count_if(open_, [](const auto& kernel) { return kernel.second.passed < fewest_telling; });
  if (thin > 0 && !plan_->soak_job)
    print_warning(fmt::format("{} had under {} jobs, which shows little: soak for longer",
                              reports::counted(thin, "kernel"), fewest_telling));
  while (!open_.empty()) {
    const Tally& tally = open_.begin()->second;
    conclude(tally.passed > 0 ? Outcome{tally.task} : Outcome{tally.task, Status::skip, tally.why_skipped});
  }
}

}  // namespace

void run_soak(const Plan& plan, const Tasks& kernels, const WorkerLaunch& launch, const SoakReport& report) {
  Soak(plan, kernels, launch, report).run();
}

}  // namespace rainbench
