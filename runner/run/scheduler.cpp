#include "runner/run/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "bench/ceilings/ceilings.h"
#include "reference/params/names.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"
#include "runner/console.h"
#include "runner/run/search.h"
#include "runner/run/soak.h"
#include "runner/worker/pool.h"
#include "support/os/terminal.h"

namespace rainbench {
namespace {

struct FirstFailure : std::exception {};

bool went_wrong(const Outcome& outcome) {
  return outcome.status != reports::Status::pass && outcome.status != reports::Status::skip;
}

// The command and flags that select this task alone.
Words selecting_words(const Request& request, const Task& task) {
  const bench::RowSpec& row = task.row;
  if (task.kind == Task::Kind::check) return {"conform", "--filter", exact_pattern(task.name)};
  if (task.kind == Task::Kind::soak) {
    const std::string job = task.job.empty() ? request.soak_job.value_or("") : task.job;
    if (!job.empty()) return {"conform", "--job", job};
    return {"conform", "--soak", fmt::format("{}", *request.soak_seconds), "--filter",
            exact_pattern(task.name)};
  }
  // A swept row's picture comes with that row.
  if (task.kind == Task::Kind::draw && row.sweep.empty())
    return {"run", "--filter", "^" + task.pass->name + "/"};
  Words words{"bench", "--filter", exact_pattern(row.name())};
  extend(words, request.words.axes);
  for (const auto& [name, value] : row.sweep) extend(words, {"--sweep", fmt::format("{}={}", name, value)});
  if (request.fit) extend(words, {"--variant", row.variant, "--cache", to_string(row.cache)});
  if (request.fit && row.size)
    extend(words, {"--size", to_string(*row.size), "--format", to_string(row.format)});
  return words;
}

std::string reproducing_command(Request request, const Outcome& outcome) {
  std::string drivers;
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (const char* value = std::getenv(variable)) drivers += os::shell_variable(variable, value);
  }
  // The words of a soak's job hold all of these.
  if (request.soaks() && !outcome.task.job.empty()) request.words.job.clear();
  Words words{os::own_executable().string()};
  extend(words, selecting_words(request, outcome.task));
  extend(words, job_words(request));
  if (request.timeout_seconds != usual_timeout_seconds)
    extend(words, {"--timeout", fmt::format("{}", request.timeout_seconds)});
  // Only its listing makes a pass fail.
  if (outcome.status == reports::Status::unexpected_pass) extend(words, request.words.expectations);
  extend(words, {"--out", "rainbench-repro"});
  return drivers + shell_command(words);
}

Record record_of(const Request& request, const Outcome& outcome) {
  const auto concluded = [&](auto record, auto message) {
    record.status = outcome.status;
    record.seconds = outcome.seconds;
    record.*message = outcome.message;
    // A talkative driver must not grow results.json past what can be read back.
    const std::size_t kept = went_wrong(outcome) ? 16 << 10 : 2 << 10;
    const std::string& output = outcome.output;
    record.driver_output += output.size() <= kept ? output : "[...]" + output.substr(output.size() - kept);
    if (went_wrong(outcome)) record.reproduce = reproducing_command(request, outcome);
    return Record(record);
  };
  using reports::BenchmarkRow, reports::CaseResult, reports::UnmeasuredRow;
  if (const auto* result = outcome.as<CaseResult>()) return concluded(*result, &CaseResult::message);
  if (const auto* row = outcome.as<BenchmarkRow>()) return concluded(*row, &BenchmarkRow::message);
  if (const auto* row = outcome.as<UnmeasuredRow>()) return concluded(*row, &UnmeasuredRow::reason);
  return outcome.task.kind == Task::Kind::time
             ? concluded(UnmeasuredRow{outcome.task.name}, &UnmeasuredRow::reason)
             : concluded(CaseResult{outcome.task.name}, &CaseResult::message);
}

std::string progress_line(const Outcome& outcome, reports::Status shown) {
  const auto* row = outcome.as<reports::BenchmarkRow>();
  const std::string figure =
      row != nullptr ? reports::format_time(row->time) : fmt::format("{:.2f} s", outcome.seconds);
  const bool explain = outcome.status != reports::Status::pass && !outcome.message.empty();
  return fmt::format("{:<7} {} ({}){}", reports::status_name(shown), outcome.task.name, figure,
                     explain ? ": " + outcome.message.substr(0, outcome.message.find('\n')) : "");
}

}  // namespace

Scheduler::Scheduler(const Plan& plan, const std::filesystem::path& folder)
    : plan_(&plan),
      expectations_(&plan.request.expectations),
      launch_(task_worker(plan.request)),
      journal_(folder, plan.context) {
  extend(launch_.command, {"--out", folder.string()});
  launch_.shaders = reports::shaders_label(plan.context);
}

void Scheduler::run() {
  try {
    if (plan_->request.soaks()) return soak();
    if (plan_->fit) return fit();
    run_rounds("cases", unskipped(plan_->cases), plan_->request.repeats, plan_->jobs);
    run_rounds("rows", unskipped(plan_->rows_and_ceilings), 1, 1);
    run_rounds("pictures", unskipped(plan_->pictures), 1, plan_->jobs);
  } catch (const FirstFailure&) {
    print_progress("Stopped at the first failure");
    stopped_early_ = true;
  }
}

void Scheduler::soak() {
  run_soak(*plan_, unskipped(plan_->cases), launch_, [&](const Outcome& outcome, reports::SoakExtent so_far) {
    reports::Context context = plan_->context;
    context.soak = so_far;
    journal_.add(context);
    report(outcome, "soak");
  });
}

void Scheduler::fit() {
  const std::optional<reports::BenchmarkRow> ending =
      run_search(*plan_->fit, launch_, [&](const Outcome& outcome) {
        // The search may come back to a row, and then its latest time counts. A failure stands.
        std::erase_if(outcomes_[outcome.task.name],
                      [](const Outcome& earlier) { return !reports::fails(earlier.status); });
        report(outcome, "fit");
      });
  if (!ending) return;
  reports::BenchmarkRow row =
      *std::ranges::find(journal_.results().benchmarks, ending->name, &reports::BenchmarkRow::name);
  row.fit = ending->fit;
  row.budget = ending->budget;
  journal_.add(row);
}

Tasks Scheduler::unskipped(const Tasks& tasks) {
  Tasks wanted;
  for (const Task& task : tasks) {
    if (plan_->skips(task)) {
      enter({task, reports::Status::skip, "listed in --skips"});
    } else {
      wanted.push_back(task);
    }
  }
  return wanted;
}

void Scheduler::run_rounds(const std::string& label, const Tasks& tasks, std::uint32_t repeats,
                           std::uint32_t jobs) {
  for (std::uint32_t round = 1; round <= repeats; ++round)
    run_round(repeats == 1 ? label : fmt::format("{}, round {},", label, round), tasks, jobs);
  Tasks surprises = tasks;
  std::erase_if(surprises, [&](const Task& task) {
    return repeats > 1 || !expectations_->surprised_by(outcomes_.at(task.name).front());
  });
  run_round("again", surprises, 1);
}

void Scheduler::run_round(const std::string& label, const Tasks& tasks, std::uint32_t jobs) {
  std::size_t done = 0;
  Tasks crowded_out;
  run_tasks(launch_, jobs, tasks, [&](const Outcome& outcome) {
    ++done;
    // The others may have had the memory or the time that it lacked.
    if (jobs > 1 && outcome.status == reports::Status::skip) return crowded_out.push_back(outcome.task);
    report(outcome, fmt::format("{} {}/{}", label, std::min(done, tasks.size()), tasks.size()));
  });
  if (!crowded_out.empty()) run_round("alone", crowded_out, 1);
}

void Scheduler::report(const Outcome& outcome, const std::string& place) {
  const reports::Status status = enter(outcome);
  const auto print = status == reports::Status::pass ? print_step : print_progress;
  print(fmt::format("[{}] {}", place, progress_line(outcome, status)));
  if (plan_->request.fail_fast && reports::fails(status)) throw FirstFailure();
}

reports::Status Scheduler::enter(const Outcome& outcome) {
  std::vector<Outcome>& all = outcomes_[outcome.task.name];
  all.push_back(outcome);
  const Outcome concluded = expectations_->conclude(all);
  if (const auto* picture = concluded.as<reports::Picture>()) journal_.add(*picture);
  // A picture counts as a case only when making it goes wrong.
  if (outcome.task.kind != Task::Kind::draw || went_wrong(concluded))
    journal_.add(record_of(plan_->request, concluded));
  return concluded.status;
}

reports::Results Scheduler::results() const {
  reports::Results results = journal_.results();
  results.context.interrupted = stopped_early_;
  if (plan_->jobs > 1) {
    // The cases and pictures ended in any order. Among the cases, pictures that failed come last.
    std::map<std::string, std::ptrdiff_t> from_end;
    for (auto task = plan_->cases.begin(); task != plan_->cases.end(); ++task)
      from_end[task->name] = task - plan_->cases.end();
    std::ranges::stable_sort(results.conformance, {},
                             [&](const reports::CaseResult& result) { return from_end[result.name]; });
    std::ranges::sort(results.pictures, {}, [&](const reports::Picture& picture) {
      return std::ranges::find(plan_->pictures, reports::picture_case(picture.title), &Task::name);
    });
  }
  // Ceilings that nobody asked for must not turn a run that measured nothing into a pass.
  const auto asked_for = [&](const reports::BenchmarkRow& row) {
    return std::ranges::count(plan_->rows, row.name, &Task::name) > 0;
  };
  if (!plan_->fit && std::ranges::none_of(results.benchmarks, asked_for)) results.benchmarks.clear();
  bench::relate_to_ceilings(results.benchmarks);
  apply_budgets(plan_->request.budgets, names_of(plan_->rows), results);
  settle(results);
  return results;
}

ExpectedStatuses Scheduler::failures() const {
  ExpectedStatuses failures;
  for (const auto& [name, outcomes] : outcomes_) {
    const reports::Status status = expectations_->conclude(outcomes).status;
    if (status == reports::Status::expected_fail) {
      failures[name] = expectations_->failures.at(name);
    } else if (reports::fails(status) && status != reports::Status::unexpected_pass) {
      failures[name] = status;
    }
  }
  return failures;
}

}  // namespace rainbench
