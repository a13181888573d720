#include "cli/suite/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "cli/console.h"
#include "cli/flags/budget.h"
#include "cli/flags/config.h"
#include "cli/flags/own_passes.h"
#include "cli/flags/shared.h"
#include "cli/runner/crew.h"
#include "cli/version.h"
#include "conformance/catalogue.h"
#include "reports/results/units.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/os/memory.h"
#include "support/os/process.h"
#include "support/os/terminal.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

using Names = std::vector<std::string>;

void extend(Names& words, const Names& more) { words.insert(words.end(), more.begin(), more.end()); }

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::string text(32, '\0');
  text.resize(std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S+00:00", std::gmtime(&now)));
  return text;
}

void refuse_pipes(const Arguments& arguments) {
  for (const char* flag : {"--input", "--depth", "--normals", "--texture", "--config", "--tuning"}) {
    for (const std::string& file : arguments.all(flag)) {
      if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
        throw InputError(
            fmt::format("{}: '{}' must be a plain file, since each child reads it again", flag, file));
      }
    }
  }
}

// Dealing names out in turn gives every shard its share of the slow ones.
void keep_shard(Names& names, reports::Shard shard, std::size_t& dealt) {
  std::erase_if(names, [&](const std::string&) { return dealt++ % shard.count + 1 != shard.index; });
}

// Of all that the user gave that decides what a name computes; empty if nothing.
std::string job_digest(const Arguments& arguments, const SuiteOptions& options, Sources& sources) {
  std::string job = config_json({}, options.timeline);
  const std::string nothing = config_json({}, {});
  for (const Pass& pass : all_passes()) {
    for (const auto& [name, value] : settings_for(pass, options.settings))
      job += fmt::format("{}.{}={};", pass.name, name, value);
    if (!arguments.words({source_flags()}).empty()) job += sources.input_hash(pass, {1, 1}, Format::rgba16f);
  }
  return job == nothing ? "" : Digest().add(job).hex();
}

// Those of both suites, with and without the user's flags.
Names every_name(bench::Options options, Sources& sources) {
  Names names = SoakPlan().case_names();
  for (const Pass& pass : all_passes()) names.push_back(reports::picture_case(pass.name));
  for (bench::Options each : {std::move(options), bench::Options()}) {
    for (const Suite suite : {Suite::quick, Suite::full}) {
      each.suite.suite = suite;
      extend(names, conformance::case_names(each.suite, sources));
      extend(names, bench::row_names(each));
    }
  }
  return names;
}

std::string_view where_there_is_more(const Arguments& arguments, Parts parts, bench::Options options) {
  if (!options.suite.variants.empty()) return "";
  options.suite.variants = {in_place_variant};
  if (parts.rows && !apply_filter(arguments, bench::row_names(options)).empty())
    return ", and --variant in-place has such rows";
  return options.suite.suite == Suite::quick ? ", and --suite full has more" : "";
}

// A budget holds for all of a timeline, or else it is not met.
void find_played_rows(Plan& plan, const bench::Options& options) {
  if (!options.play && options.suite.timeline.empty()) return;
  for (const bench::RowSpec& row : bench::plan_rows(options)) {
    const std::string name = row.name();
    if (row.play) plan.played_rows.insert(name);
    if (!row.pass->rows.headline || std::ranges::count(plan.rows, name) == 0 ||
        std::ranges::none_of(plan.budgets, [&](const BudgetRule& rule) { return rule.rows.matches(name); }))
      continue;
    const std::string left_out = row.play ? row.play->part_left_out() : "nothing plays it: give --frames";
    if (!left_out.empty()) throw InputError("--budget must hold for the whole timeline, and " + left_out);
  }
}

void select_names(Plan& plan, const Arguments& arguments, Parts parts, const bench::Options& options,
                  Sources& sources) {
  if (plan.soak) {
    plan.cases = apply_filter(arguments, plan.soak->case_names());
    if (plan.cases.empty())
      throw InputError(
          "--filter selects no kernel: a soak's names are like lens/tuned/soak, and --list prints them");
  } else if (parts.cases) {
    plan.cases = apply_filter(arguments, conformance::case_names(options.suite, sources));
  }
  if (parts.rows) plan.rows = apply_filter(arguments, bench::row_names(options));
  if (plan.cases.empty() && plan.rows.empty()) {
    const Names filters = arguments.all("--filter");
    const Names& variants = options.suite.variants;
    throw InputError(fmt::format("nothing in the {} suite{} matches {}; --list without it prints the names{}",
                                 plan.context.suite,
                                 variants.empty() ? "" : " with --variant " + join(variants, ","),
                                 filters.empty() ? "the selection" : "--filter " + shell_command(filters),
                                 where_there_is_more(arguments, parts, options)));
  }
  if (parts.rows) check_budget_axes(arguments, options, plan.rows);
  find_played_rows(plan, options);
  for (const BudgetRule& rule : plan.budgets) {
    if (std::ranges::none_of(plan.rows, [&](const std::string& name) { return rule.rows.matches(name); })) {
      throw InputError(fmt::format("--budget '{}' matches no selected row; --list prints them", rule.text));
    }
  }
  Names selected = plan.cases;
  extend(selected, plan.rows);
  check_selection(arguments, selected);
  if (!plan.expectation_words.empty()) plan.expectations.warn_of_strangers(every_name(options, sources));
  plan.context.job = job_digest(arguments, options.suite, sources);
  plan.context.selection = Digest().add(join(selected, "\n")).hex();

  std::size_t dealt = 0;
  keep_shard(plan.cases, plan.context.shard, dealt);
  keep_shard(plan.rows, plan.context.shard, dealt);
  if (plan.cases.empty() && plan.rows.empty()) {
    throw InputError(fmt::format("--shard {} is empty: the selection has only {}", *arguments.text("--shard"),
                                 reports::counted(dealt, "name")));
  }
}

void add_ceilings(Plan& plan, const bench::Options& options) {
  Names measured;
  Names skipped;
  for (const std::string& name : plan.rows)
    (plan.expectations.skipped(name) ? skipped : measured).push_back(name);
  if (!measured.empty()) plan.rows_and_ceilings = bench::with_ceilings(options, measured);
  std::erase_if(
      skipped, [&](const std::string& name) { return std::ranges::count(plan.rows_and_ceilings, name) > 0; });
  extend(plan.rows_and_ceilings, skipped);
}

void add_pictures(Plan& plan) {
  for (const Pass& pass : all_passes()) {
    const auto runs_pass = [&](const std::string& name) {
      return pass_of(name) == pass.name && !plan.expectations.skipped(name);
    };
    if (pass.writes_image() &&
        (std::ranges::any_of(plan.cases, runs_pass) || std::ranges::any_of(plan.rows, runs_pass))) {
      plan.pictures.push_back(reports::picture_case(pass.name));
    }
  }
}

// One for each pass and swept value, from the row that the report leads with.
void add_sweep_pictures(Plan& plan, const bench::Options& options) {
  constexpr std::size_t most_pictures = 36;
  const std::set<std::string> selected(plan.rows.begin(), plan.rows.end());
  std::vector<bench::RowSpec> rows = bench::plan_rows(options);
  std::erase_if(rows, [&](const bench::RowSpec& row) {
    return row.sweep.empty() || !row.size || row.play || !selected.contains(row.name()) ||
           plan.expectations.skipped(row.name());
  });
  std::ranges::stable_sort(rows, {}, [](const bench::RowSpec& row) {
    return std::tuple(row.variant != row.pass->usual(), row.cache, !row.label.empty(), row.format,
                      std::abs(std::log(static_cast<double>(row.size->pixels()) / (3840.0 * 2160))));
  });
  std::set<std::pair<const Pass*, Names>> seen;
  std::erase_if(rows, [&](const bench::RowSpec& row) {
    return !seen.emplace(row.pass, bench::swept_parts(row.name())).second;
  });
  const std::size_t drawn = std::min(rows.size(), most_pictures);
  if (drawn < rows.size())
    print_progress(fmt::format("note: {} of the {} swept values get a picture", drawn, rows.size()));
  for (std::size_t i = 0; i < drawn; ++i)
    plan.pictures.push_back(
        reports::picture_case(rows[i * (rows.size() - 1) / std::max<std::size_t>(drawn - 1, 1)].name()));
}

}  // namespace

Flag timeout_flag() {
  return {"--timeout", "SECONDS", "A case or row that takes longer has hung (default 120)"};
}

std::vector<FlagGroup> suite_command_flags(Parts parts) {
  FlagGroup running{"Running",
                    {{"--out", "DIR", "Where the results go (default rainbench-out)"},
                     filter_flag(),
                     {"--list", "", "Print the selected names, and run nothing"},
                     {"--shard", "I/N", "Only the Ith of N parts of the selection, from 1"},
                     timeout_flag(),
                     {"--fail-fast", "", "Stop at the first failure, without running it again"}}};
  if (parts.cases) {
    running.flags.push_back({"--repeat", "N", "Run each case N times, to find intermittent failures"});
    running.flags.push_back(
        {"--jobs", "N",
         "Run the cases in N processes (default: up to 8 on a GPU, else 1). Benchmarks always run alone"});
  }
  std::vector<FlagGroup> groups{running, suite_flags()};
  if (!parts.rows) groups.push_back(soak_flags());
  if (parts.rows) {
    groups.push_back(axis_flags());
    groups.back().flags.push_back({"--budget", "REGEX=TIME",
                                   "Fail if a matching row may take longer, as in 'lens=0.5ms' or 'lens=3%'",
                                   true});
    groups.back().flags.push_back(sweep_flag());
    groups.push_back(over_time_flags());
  }
  groups.push_back(naming_flags());
  groups.insert(groups.end(),
                {own_flags(), expectation_flags(), device_flags(), source_flags(), settings_flags()});
  return groups;
}

WorkerLaunch Plan::worker(const std::filesystem::path& out) const {
  Names words{"--out", out.string()};
  for (const Names* more : {&job_words, &axis_words}) extend(words, *more);
  return own_worker(words, timeout_seconds);
}

std::string Plan::reproducing_command(std::string_view task, const Attempt& outcome) const {
  // A swept row's picture comes with that row.
  const Names swept = bench::swept_parts(outcome.name);
  const bool of_row = task == protocol::draw_picture && !swept.empty();
  const std::string name = of_row ? picture_subject(outcome.name) : outcome.name;
  if (of_row) task = protocol::run_row;
  std::string drivers;
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    if (const char* value = std::getenv(variable)) drivers += os::shell_variable(variable, value);
  }
  Names words{os::own_executable().string()};
  if (!outcome.job.empty()) {
    extend(words, {"conform", "--job", outcome.job});
  } else if (task == protocol::run_job) {
    extend(words, {"conform", "--soak", fmt::format("{}", soak->seconds), "--filter", exact_pattern(name)});
  } else if (task == protocol::draw_picture) {
    extend(words, {"run", "--filter", "^" + pass_of(name) + "/"});
  } else {
    extend(words, {task == protocol::run_row ? "bench" : "conform", "--filter", exact_pattern(name)});
  }
  extend(words, outcome.job.empty() ? job_words : words_beside_job);
  if (task == protocol::run_row) extend(words, axis_words);
  if (task == protocol::run_row) {
    for (const std::string& part : swept) extend(words, {"--sweep", part});
    if (fit && fit->parameter == FitPlan::size) extend(words, {"--size", split(name, '/').at(2)});
  }
  if (timeout_seconds != usual_timeout_seconds)
    extend(words, {"--timeout", fmt::format("{}", timeout_seconds)});
  // Only its listing makes a pass fail.
  if (outcome.status == reports::Status::unexpected_pass) extend(words, expectation_words);
  extend(words, {"--out", "rainbench-repro"});
  return drivers + shell_command(words);
}

Plan make_plan(const Arguments& arguments, Parts parts) {
  Plan plan{.expectations = read_expectations(arguments),
            .repeats = arguments.whole("--repeat", 1, 10000).value_or(1),
            .jobs = arguments.whole("--jobs", 1, 64).value_or(1),
            .fail_fast = arguments.has("--fail-fast"),
            .timeout_seconds = arguments.number("--timeout", 0.001, 86400).value_or(usual_timeout_seconds),
            .job_words = arguments.words(
                {device_flags(), source_flags(), settings_flags(), suite_flags(), own_flags()}),
            .axis_words = arguments.words({axis_flags(), over_time_flags()}),
            .expectation_words = arguments.words({expectation_flags()}),
            .soak = read_soak(arguments),
            .words_beside_job = arguments.words({device_flags(), source_flags(), own_flags()})};
  if (plan.soak && plan.jobs > 1)
    throw InputError(
        "--jobs cannot share out a soak, which times its jobs: start several, each with its own --seed");
  name_run(arguments, plan.context);
  for (const std::string& text : arguments.all("--budget"))
    plan.budgets.push_back(parse_budget(text, plan.context));
  const reports::Shard shard = parse_shard(arguments.text("--shard").value_or("1/1"));
  apply_filter(arguments, {});
  refuse_pipes(arguments);
  const std::string tuned_on = read_device(arguments).tuning.device;
  bench::Options options = read_bench(arguments, true);
  Sources sources = read_sources(arguments);

  if (!arguments.has("--list") || !arguments.has("--suite")) {
    plan.context = identify(own_worker(arguments.words({device_flags(), own_flags()}), plan.timeout_seconds));
    name_run(arguments, plan.context);
    const bool software = reports::is_software(plan.context.device);
    if (software && !plan.budgets.empty()) {
      throw InputError(fmt::format("--budget is refused on {}: its times say nothing about a GPU",
                                   reports::device_label(plan.context.device)));
    }
    if (arguments.has("--tuning") && tuned_on != plan.context.device.name)
      print_warning(
          fmt::format("the shapes of --tuning were found on {}, and may be slow on this device", tuned_on));
    options = read_bench(arguments, default_suite(plan.context) == Suite::quick);
    if (!arguments.has("--suite") && !plan.soak) plan.context.left_out = left_out_by_default(plan.context);
  }
  const BuildIdentity build = build_identity();
  plan.context.date = utc_now();
  plan.context.version = build.version;
  plan.context.commit = build.commit;
  plan.context.compiler = build.compiler;
  plan.context.suite = options.suite.suite == Suite::full ? "full" : "quick";
  if (!arguments.has("--suite") && !plan.soak) extend(plan.job_words, {"--suite", plan.context.suite});
  plan.context.seed = options.suite.seed;
  plan.context.shard = shard;
  plan.context.validated = arguments.has("--validate");

  select_names(plan, arguments, parts, options, sources);
  // A software device has the cores busy already, and a slow GPU is itself what the cases wait for.
  if (!arguments.has("--jobs") && !plan.soak && default_suite(plan.context) == Suite::full)
    plan.jobs = jobs_for(plan.cases.size(), std::thread::hardware_concurrency(), os::available_memory());
  add_ceilings(plan, options);
  if (parts.pictures) add_pictures(plan);
  if (!options.sweeps.empty() && !arguments.has("--list")) add_sweep_pictures(plan, options);
  return plan;
}

}  // namespace rainbench::cli
