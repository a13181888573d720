#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "bench/ceilings/ceilings.h"
#include "reference/params/names.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"
#include "runner/output/console.h"
#include "runner/reproducer/reproducer.h"
#include "runner/run/journal.h"
#include "runner/run/run.h"
#include "runner/worker/pool.h"
#include "support/os/terminal.h"

namespace rainbench {
namespace {

struct FirstFailure : std::exception {};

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
  if (row.explain) words.emplace_back("--explain");
  for (const auto& [name, value] : row.sweep) extend(words, {"--sweep", fmt::format("{}={}", name, value)});
  if (request.fit) extend(words, {"--variant", row.variant, "--cache", to_string(row.cache)});
  if (request.fit && row.size)
    extend(words, {"--size", to_string(*row.size), "--format", to_string(row.format)});
  return words;
}

// With all else that the outcome depended on.
std::string command_for(Request request, const Outcome& outcome, const Words& selecting, const char* out) {
  std::string drivers;
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (const char* value = std::getenv(variable)) drivers += os::shell_variable(variable, value);
  }
  // The words of a soak's job hold all of these.
  if (request.soaks() && !outcome.task.job.empty()) request.words.job.clear();
  Words words{os::own_executable().string()};
  extend(words, selecting);
  extend(words, job_words(request));
  if (request.timeout_seconds != usual_timeout_seconds)
    extend(words, {"--timeout", fmt::format("{}", request.timeout_seconds)});
  // Only its listing makes a pass fail.
  if (outcome.status == reports::Status::unexpected_pass) extend(words, request.words.expectations);
  extend(words, {"--out", out});
  return drivers + shell_command(words);
}

// Empty unless a reproducer can show what went wrong.
std::string export_command(const Request& request, const Outcome& outcome,
                           const reports::CaseResult& result) {
  const bool wrong_values = !result.pictures.empty() || (result.worst && result.worst->share > 1);
  if (outcome.status != reports::Status::fail || !wrong_values || !why_no_reproducer(result.name).empty())
    return {};
  Words words{"export", "--case", result.name};
  if (outcome.task.kind == Task::Kind::soak) extend(words, {"--job", outcome.task.job});
  return command_for(request, outcome, words, usual_reproducer_folder);
}

Record record_of(const Request& request, const Outcome& outcome) {
  const auto concluded = [&](auto record, auto message) {
    record.status = outcome.status;
    record.seconds = outcome.seconds;
    record.*message = outcome.message;
    // A talkative driver must not grow results.json past what can be read back.
    const std::size_t kept = outcome.went_wrong() ? 16 << 10 : 2 << 10;
    const std::string& output = outcome.output;
    record.driver_output += output.size() <= kept ? output : "[...]" + output.substr(output.size() - kept);
    if (outcome.went_wrong())
      record.reproduce =
          command_for(request, outcome, selecting_words(request, outcome.task), "rainbench-repro");
    return Record(record);
  };
  using reports::BenchmarkRow, reports::CaseResult, reports::UnmeasuredRow;
  if (const auto* result = outcome.as<CaseResult>()) {
    CaseResult whole = *result;
    whole.export_command = export_command(request, outcome, whole);
    return concluded(whole, &CaseResult::message);
  }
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
  const bool explain = !outcome.passed() && !outcome.message.empty();
  return fmt::format("{:<7} {} ({}){}", reports::status_name(shown), outcome.task.name, figure,
                     explain ? ": " + outcome.message.substr(0, outcome.message.find('\n')) : "");
}

struct Scheduler {
  const Plan& plan;
  std::filesystem::path folder;
  WorkerLaunch launch;
  const Expectations& expectations = plan.request.expectations;
  reports::Results so_far;
  std::map<std::string, std::vector<Outcome>> runs;  // by name

  void run() {
    store(plan.context);
    if (plan.request.soaks()) return soak();
    if (plan.fit) return fit();
    Tasks first = plan.cases, last = plan.pictures;
    // Starting several workers again would take longer than the pictures do.
    if (plan.jobs > 1 && plan.request.repeats == 1) extend(first, std::exchange(last, {}));
    run_rounds(first.size() > plan.cases.size() ? "cases and pictures" : "cases", unskipped(first),
               plan.request.repeats, plan.jobs);
    run_rounds("rows", unskipped(plan.rows_and_ceilings), 1, 1);
    run_rounds("pictures", unskipped(last), 1, plan.jobs);
  }

  void soak() {
    Worker worker(launch);
    reports::Context context = plan.context;
    run_soak(plan, unskipped(plan.cases), worker, context.soak.emplace(), [&](const Outcome& outcome) {
      store(context);
      report(outcome, "soak");
    });
  }

  void fit() {
    Worker worker(launch);
    const auto keep = [&](const Outcome& outcome) {
      // The search may come back to a row, and then its latest time counts. A failure stands.
      std::erase_if(runs[outcome.task.name], [](const Outcome& old) { return !reports::fails(old.status); });
      report(outcome, "fit");
    };
    const std::optional<reports::BenchmarkRow> ending = run_search(*plan.fit, worker, keep);
    worker.finish(keep);
    if (!ending) return;
    auto row = *std::ranges::find(so_far.benchmarks, ending->name, &reports::BenchmarkRow::name);
    row.fit = ending->fit;
    row.budget = ending->budget;
    store(row);
  }

  // The others are entered as skipped.
  Tasks unskipped(const Tasks& tasks) {
    for (const Task& task : tasks) {
      if (plan.skips(task)) enter({task, reports::Status::skip, "listed in --skips"});
    }
    return plan.unskipped(tasks);
  }

  void run_rounds(const std::string& label, const Tasks& tasks, std::uint32_t repeats, std::uint32_t jobs) {
    for (std::uint32_t round = 1; round <= repeats; ++round)
      run_round(repeats == 1 ? label : fmt::format("{}, round {},", label, round), tasks, jobs);
    Tasks surprises = tasks;
    std::erase_if(surprises, [&](const Task& task) {
      return repeats > 1 || !expectations.surprised_by(runs.at(task.name).front());
    });
    run_round("again", surprises, 1);
  }

  void run_round(const std::string& label, const Tasks& tasks, std::uint32_t jobs) {
    std::size_t done = 0;
    Tasks crowded_out;
    run_tasks(launch, jobs, tasks, [&](const Outcome& outcome) {
      ++done;
      // The others may have had the memory or the time that it lacked.
      if (jobs > 1 && outcome.skipped()) return crowded_out.push_back(outcome.task);
      report(outcome, fmt::format("{} {}/{}", label, std::min(done, tasks.size()), tasks.size()));
    });
    if (!crowded_out.empty()) run_round("alone", crowded_out, 1);
  }

  // Enters it, prints it after `place`, and stops a run that is to fail fast.
  void report(const Outcome& outcome, const std::string& place) {
    const reports::Status status = enter(outcome);
    const auto print = status == reports::Status::pass ? print_step : print_progress;
    print(fmt::format("[{}] {}", place, progress_line(outcome, status)));
    if (plan.request.fail_fast && reports::fails(status)) throw FirstFailure();
  }

  reports::Status enter(const Outcome& outcome) {
    std::vector<Outcome>& all = runs[outcome.task.name];
    all.push_back(outcome);
    const Outcome concluded = expectations.conclude(all);
    if (const auto* picture = concluded.as<reports::Picture>()) store(*picture);
    // A picture counts as a case only when making it goes wrong.
    if (outcome.task.kind != Task::Kind::draw || concluded.went_wrong())
      store(record_of(plan.request, concluded));
    return concluded.status;
  }

  void store(const Record& record) { add_to_journal(record, so_far, folder); }

  [[nodiscard]] reports::Results results() const {
    reports::Results results = so_far;
    if (plan.jobs > 1) {
      // The cases and pictures ended in any order. Among the cases, pictures that failed come last.
      std::map<std::string, std::ptrdiff_t> from_end;
      for (auto task = plan.cases.begin(); task != plan.cases.end(); ++task)
        from_end[task->name] = task - plan.cases.end();
      std::ranges::stable_sort(results.conformance, {},
                               [&](const reports::CaseResult& result) { return from_end[result.name]; });
      std::ranges::sort(results.pictures, {}, [&](const reports::Picture& picture) {
        return std::ranges::find(plan.pictures, reports::picture_case(picture.title), &Task::name);
      });
    }
    // Ceilings that nobody asked for must not turn a run that measured nothing into a pass.
    const auto asked_for = [&](const reports::BenchmarkRow& row) {
      return std::ranges::count(plan.rows, row.name, &Task::name) > 0;
    };
    if (!plan.fit && std::ranges::none_of(results.benchmarks, asked_for)) results.benchmarks.clear();
    bench::relate_to_ceilings(results.benchmarks);
    apply_budgets(plan.request.budgets, names_of(plan.rows), results);
    settle(results);
    return results;
  }

  [[nodiscard]] ExpectedStatuses failures() const {
    ExpectedStatuses failures;
    for (const auto& [name, outcomes] : runs) {
      const reports::Status status = expectations.conclude(outcomes).status;
      if (status == reports::Status::expected_fail) {
        failures[name] = expectations.failures.at(name);
      } else if (reports::fails(status) && status != reports::Status::unexpected_pass) {
        failures[name] = status;
      }
    }
    return failures;
  }
};

}  // namespace

Finished carry_out(const Plan& plan, const std::filesystem::path& folder) {
  Scheduler scheduler{plan, folder, task_worker(plan.request)};
  extend(scheduler.launch.command, {"--out", folder.string()});
  scheduler.launch.shaders = reports::shaders_label(plan.context);
  std::exception_ptr error;
  try {
    scheduler.run();
  } catch (const FirstFailure&) {
    print_progress("Stopped at the first failure");
    scheduler.so_far.context.interrupted = true;
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  return {scheduler.results(), scheduler.failures(), error};
}

}  // namespace rainbench
