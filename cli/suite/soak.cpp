#include "cli/suite/soak.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "bench/timing/sampler.h"
#include "cli/console.h"
#include "conformance/soak/draw.h"
#include "conformance/soak/run.h"
#include "conformance/soak/shrink.h"
#include "reports/results/units.h"

namespace rainbench::cli {

using conformance::Recipe;
using conformance::soak_case;
using reports::CaseResult;
using reports::Status;

Soak::Soak(const Plan& plan, const std::vector<std::string>& cases, Supervisor& supervisor,
           reports::Context& context, Concluded concluded)
    : plan_(&plan),
      supervisor_(&supervisor),
      context_(&context),
      concluded_(std::move(concluded)),
      start_(bench::steady_seconds()) {
  for (const std::string& name : cases) open_.emplace(name, Tally{});
  context.soak.emplace();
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
}

void Soak::run_rounds() {
  const SoakPlan& soak = *plan_->soak;
  if (soak.job) {
    for (std::uint32_t round = 0; round < plan_->repeats; ++round) run_job(*soak.job);
    return;
  }
  double reported = 0;
  for (std::uint32_t round = 0; !open_.empty(); ++round) {
    for (const Pass& pass : all_passes()) {
      const double seconds = bench::steady_seconds() - start_;
      if (round > 0 && seconds >= soak.seconds) return;  // every kernel gets a job, however short the time
      if (seconds >= reported + 5) {
        print_step(fmt::format("[soak {:.0f}/{:g} s] {}", seconds, soak.seconds,
                               reports::counted(context_->soak->jobs, "job")));
        reported = seconds;
      }
      const auto is_open = [&](const auto& kernel) { return kernel.first.starts_with(pass.name + '/'); };
      if (std::ranges::none_of(open_, is_open)) continue;
      conformance::Dice dice(fmt::format("soak {} {}", pass.name, round), soak.options.seed);
      run_job(conformance::draw_recipe(pass, soak.options, dice));
    }
  }
}

void Soak::run_job(Recipe recipe) {
  const bool given = plan_->soak->job.has_value();
  ++context_->soak->jobs;
  for (const std::string& variant : recipe.pass->variants()) {
    recipe.variant = variant;
    if (!open_.contains(soak_case(recipe.kernel()))) continue;
    const Attempt outcome = attempt(recipe);
    context_->soak->seconds = bench::steady_seconds() - start_;
    if (outcome.status == Status::pass || outcome.status == Status::skip) {
      count(outcome);
    } else {
      // To hang or lose a device again and again would harm its other users.
      conclude(outcome.status == Status::fail && !given ? shrunk(recipe, outcome) : outcome);
    }
  }
}

Attempt Soak::attempt(const Recipe& recipe) {
  const std::string job = to_string(recipe);
  Attempt outcome = supervisor_->attempt(protocol::run_job, job, *context_);
  outcome.name = soak_case(recipe.kernel());
  outcome.job = job;
  return outcome;
}

void Soak::count(const Attempt& attempt) {
  Tally& tally = open_.at(attempt.name);
  tally.seconds += attempt.seconds;
  if (attempt.status == Status::skip) {
    ++tally.skipped;
    tally.why_skipped = attempt.message;
    return;
  }
  ++tally.passed;
  const auto& result = std::get<CaseResult>(*attempt.result);
  tally.evidence.add(result.evidence);
  if (result.worst && (!tally.worst || result.worst->share > tally.worst->share)) {
    tally.worst = result.worst;
    tally.worst_job = attempt.job;
  }
  for (const std::string& note : result.notes) {
    if (!note.starts_with(conformance::slow_note)) continue;
    tally.slow_jobs.push_back(fmt::format("{}: {}", note, attempt.job));
    print_warning(tally.slow_jobs.back());
  }
}

Attempt Soak::shrunk(const Recipe& recipe, Attempt failure) {
  constexpr double most_seconds = 20;
  // What is left is often only just wrong, so the first job says how grave the fault is.
  const std::string first_job = fmt::format("{}, with {}", failure.job, failure.message);
  print_progress("Shrinking a wrong job: " + first_job);
  const double start = bench::steady_seconds();
  const auto fails_too = [&](const Recipe& candidate) {
    if (bench::steady_seconds() - start > most_seconds) return false;
    Attempt outcome = attempt(candidate);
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
  print_progress("Shrunk to: " + failure.job);
  start_ += bench::steady_seconds() - start;
  std::get<CaseResult>(*failure.result).notes.push_back("shrunk from " + first_job);
  return failure;
}

void Soak::conclude(Attempt outcome) {
  const Tally tally = std::move(open_.extract(outcome.name).mapped());
  if (!outcome.result) outcome.result = CaseResult{};
  auto& result = std::get<CaseResult>(*outcome.result);
  result.name = outcome.name;
  result.requested = true;
  result.evidence.add(tally.evidence);
  result.evidence.sketch.reset();  // of a job that no other run has
  result.notes.push_back(reports::counted(tally.passed, "job") + " passed");
  if (tally.skipped > 0) {
    result.notes.push_back(fmt::format("{} not judged, the last because {}",
                                       reports::counted(tally.skipped, "job"), tally.why_skipped));
    print_warning(fmt::format("{}: {}", outcome.name, result.notes.back()));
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
  concluded_(outcome);
}

void Soak::conclude_the_rest() {
  // Many jobs show little, as where no particle is in view.
  constexpr std::size_t fewest_telling = 20;
  const auto thin =
      std::ranges::count_if(open_, [](const auto& kernel) { return kernel.second.passed < fewest_telling; });
  if (thin > 0 && !plan_->soak->job)
    print_warning(fmt::format("{} had under {} jobs, which shows little: soak for longer",
                              reports::counted(thin, "kernel"), fewest_telling));
  while (!open_.empty()) {
    const auto& [name, tally] = *open_.begin();
    conclude(tally.passed > 0 ? Attempt{name} : Attempt{name, Status::skip, tally.why_skipped});
  }
}

}  // namespace rainbench::cli
