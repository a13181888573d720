#include "cli/suite/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bench/ceilings/ceilings.h"
#include "cli/console.h"
#include "cli/runner/crew.h"
#include "cli/suite/fit.h"
#include "cli/suite/soak.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"

namespace rainbench::cli {
namespace {

struct FirstFailure : std::exception {};

template <class Result>
const Result* result_as(const Attempt& attempt) {
  return attempt.result ? std::get_if<Result>(&*attempt.result) : nullptr;
}

// A talkative driver must not grow results.json past what can be read back.
std::string tail_of(const std::string& output, bool went_wrong) {
  const std::size_t kept = went_wrong ? 16 << 10 : 2 << 10;
  return output.size() <= kept ? output : "[...]" + output.substr(output.size() - kept);
}

std::string progress_line(const Attempt& attempt, reports::Status shown) {
  const auto* row = result_as<reports::BenchmarkRow>(attempt);
  const std::string figure =
      row != nullptr ? reports::format_time(row->time) : fmt::format("{:.2f} s", attempt.seconds);
  const bool explain = attempt.status != reports::Status::pass && !attempt.message.empty();
  return fmt::format("{:<7} {} ({}){}", reports::status_name(shown), attempt.name, figure,
                     explain ? ": " + attempt.message.substr(0, attempt.message.find('\n')) : "");
}

}  // namespace

Session::Session(const Plan& plan, const std::filesystem::path& folder)
    : plan_(&plan), folder_(folder), context_(plan.context), journal_(folder, plan.context) {}

void Session::run() {
  try {
    if (plan_->soak) return soak();
    run_task(protocol::run_case, plan_->cases, plan_->repeats);
    run_task(protocol::run_row, plan_->rows_and_ceilings, 1);
    if (plan_->fit) fit();
    run_task(protocol::draw_picture, plan_->pictures, 1);
  } catch (const FirstFailure&) {
    print_progress("Stopped at the first failure");
    stopped_early_ = true;
  }
}

void Session::soak() {
  Supervisor supervisor(plan_->worker(folder_));
  Soak(*plan_, unskipped(protocol::run_job, plan_->cases), supervisor, context_, [&](const Attempt& outcome) {
    journal_.add(context_);
    report(protocol::run_job, outcome, "soak");
  }).run();
  if (std::optional<Attempt> crash = supervisor.finish()) {
    crash->name = journal_.results().conformance.back().name;
    report(protocol::run_job, *crash, "soak");
  }
}

std::vector<std::string> Session::unskipped(const std::string& task, const std::vector<std::string>& names) {
  std::vector<std::string> wanted;
  for (const std::string& name : names) {
    if (plan_->expectations.skipped(name)) {
      enter(task, {.name = name, .status = reports::Status::skip, .message = "listed in --skips"});
    } else {
      wanted.push_back(name);
    }
  }
  return wanted;
}

void Session::run_task(const std::string& task, const std::vector<std::string>& names,
                       std::uint32_t repeats) {
  std::vector<std::string> wanted = unskipped(task, names);
  for (std::uint32_t round = 1; round <= repeats; ++round) {
    run_round(task, wanted, repeats == 1 ? task + 's' : fmt::format("{}s, round {},", task, round),
              task == protocol::run_row ? 1 : plan_->jobs);
  }
  std::erase_if(wanted, [&](const std::string& name) {
    return repeats > 1 || !plan_->expectations.surprised_by(attempts_.at(name).front());
  });
  run_round(task, wanted, "again");
}

void Session::run_round(const std::string& task, const std::vector<std::string>& names,
                        const std::string& label, std::uint32_t jobs) {
  std::size_t done = 0;
  std::vector<std::string> crowded_out;
  attempt_all(plan_->worker(folder_), jobs, task, names, context_, [&](const Attempt& attempt) {
    ++done;
    // The others may have had the memory or the time that it lacked.
    if (jobs > 1 && attempt.status == reports::Status::skip) return crowded_out.push_back(attempt.name);
    report(task, attempt, fmt::format("{} {}/{}", label, std::min(done, names.size()), names.size()));
  });
  if (!crowded_out.empty()) run_round(task, crowded_out, "alone");
}

void Session::report(const std::string& task, const Attempt& attempt, const std::string& place) {
  const Attempt outcome = enter(task, attempt);
  const auto print = outcome.status == reports::Status::pass ? print_step : print_progress;
  print(fmt::format("[{}] {}", place, progress_line(attempt, outcome.status)));
  if (plan_->fail_fast && reports::fails(outcome.status)) throw FirstFailure();
}

void Session::fit() {
  const auto keep = [&](const std::string& task, const Attempt& attempt) {
    // The search may come back to a row, and then its latest time counts. A failure stands.
    std::erase_if(attempts_[attempt.name],
                  [](const Attempt& earlier) { return !reports::fails(earlier.status); });
    report(task, attempt, "fit");
  };
  const std::optional<reports::BenchmarkRow> ending =
      run_fit(*plan_->fit, plan_->worker(folder_), context_, keep);
  if (!ending) return;
  reports::BenchmarkRow row =
      *std::ranges::find(journal_.results().benchmarks, ending->name, &reports::BenchmarkRow::name);
  row.fit = ending->fit;
  row.budget = ending->budget;
  journal_.add(row);
}

Attempt Session::enter(std::string_view task, const Attempt& attempt) {
  std::vector<Attempt>& attempts = attempts_[attempt.name];
  attempts.push_back(attempt);
  Attempt outcome = plan_->expectations.conclude(attempts);
  const auto* picture = result_as<reports::Picture>(outcome);
  if (picture != nullptr) journal_.add(*picture);
  // A picture counts as a case only when making it goes wrong.
  const bool silent = task == protocol::draw_picture &&
                      (outcome.status == reports::Status::pass || outcome.status == reports::Status::skip);
  if (!silent) journal_.add(to_record(task, outcome));
  return outcome;
}

Record Session::to_record(std::string_view task, const Attempt& outcome) const {
  const bool went_wrong = outcome.status != reports::Status::pass && outcome.status != reports::Status::skip;
  const auto concluded = [&](auto record, auto message) {
    record.status = outcome.status;
    record.seconds = outcome.seconds;
    record.*message = outcome.message;
    record.driver_output += tail_of(outcome.output, went_wrong);
    if (went_wrong) record.reproduce = plan_->reproducing_command(task, outcome);
    return Record(record);
  };
  using reports::BenchmarkRow, reports::CaseResult, reports::UnmeasuredRow;
  if (const auto* result = result_as<CaseResult>(outcome)) return concluded(*result, &CaseResult::message);
  if (const auto* row = result_as<BenchmarkRow>(outcome)) return concluded(*row, &BenchmarkRow::message);
  if (const auto* row = result_as<UnmeasuredRow>(outcome)) return concluded(*row, &UnmeasuredRow::reason);
  if (task == protocol::run_row) return concluded(UnmeasuredRow{outcome.name}, &UnmeasuredRow::reason);
  return concluded(CaseResult{outcome.name}, &CaseResult::message);
}

reports::Results Session::results() const {
  reports::Results results = journal_.results();
  results.context.interrupted = stopped_early_;
  if (plan_->jobs > 1) {
    // The cases and pictures ended in any order. Among the cases, pictures that failed come last.
    std::map<std::string, std::ptrdiff_t> from_end;
    for (auto name = plan_->cases.begin(); name != plan_->cases.end(); ++name)
      from_end[*name] = name - plan_->cases.end();
    std::ranges::stable_sort(results.conformance, {},
                             [&](const reports::CaseResult& result) { return from_end[result.name]; });
    std::ranges::sort(results.pictures, {}, [&](const reports::Picture& picture) {
      return std::ranges::find(plan_->pictures, picture.path, picture_path);
    });
  }
  // Ceilings that nobody asked for must not turn a run that measured nothing into a pass.
  const auto asked_for = [&](const reports::BenchmarkRow& row) {
    return std::ranges::count(plan_->rows, row.name) > 0;
  };
  if (!plan_->fit && std::ranges::none_of(results.benchmarks, asked_for)) results.benchmarks.clear();
  bench::relate_to_ceilings(results.benchmarks);
  apply_budgets(plan_->budgets, plan_->rows, results);
  settle(results);
  return results;
}

ExpectedStatuses Session::failures() const {
  ExpectedStatuses failures;
  for (const auto& [name, attempts] : attempts_) {
    const reports::Status status = plan_->expectations.conclude(attempts).status;
    if (status == reports::Status::expected_fail) {
      failures[name] = plan_->expectations.failures.at(name);
    } else if (reports::fails(status) && status != reports::Status::unexpected_pass) {
      failures[name] = status;
    }
  }
  return failures;
}

}  // namespace rainbench::cli
