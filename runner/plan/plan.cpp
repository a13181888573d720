#include "runner/plan/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <thread>
#include <tuple>

#include "conformance/catalogue.h"
#include "reports/results/units.h"
#include "runner/output/console.h"
#include "runner/plan/selection.h"
#include "runner/worker/pool.h"
#include "support/digest.h"
#include "support/os/memory.h"
#include "support/text.h"

namespace rainbench {
namespace {

// One for each kernel.
Tasks soak_tasks(const SuiteOptions& options, const std::optional<conformance::Recipe>& job) {
  if (job) return {{Task::Kind::soak, conformance::soak_case(job->kernel()), job->pass}};
  Tasks tasks;
  for (const Pass& pass : all_passes()) {
    for (const std::string& variant : options.variants_of(pass))
      tasks.push_back({Task::Kind::soak, conformance::soak_case(pass.name + '/' + variant), &pass});
  }
  return tasks;
}

// Those of both suites, with and without the user's flags.
Words every_name(const bench::Options& options, const Sources& sources) {
  Words names = names_of(soak_tasks({}, {}));
  for (const Pass& pass : all_passes()) names.push_back(reports::picture_case(pass.name));
  for (bench::Options each : {options, bench::Options()}) {
    for (const Suite suite : {Suite::quick, Suite::full}) {
      each.suite.suite = suite;
      extend(names, conformance::case_names(each.suite, sources));
      extend(names, bench::row_names(each));
    }
  }
  return names;
}

// Of all that the user gave that decides what a name computes; empty if nothing.
std::string job_digest(const Request& request, Sources& sources) {
  std::string job = config_json({}, request.options.suite.timeline);
  for (const Pass& pass : all_passes()) {
    for (const auto& [name, value] : settings_for(pass, request.config.settings))
      job += fmt::format("{}.{}={};", pass.name, name, value);
    if (!request.words.inputs.empty()) job += sources.input_hash(pass, {1, 1}, Format::rgba16f);
  }
  return job == config_json({}, {}) ? "" : Digest().add(job).hex();
}

void check_device(const Request& request, const reports::DeviceIdentity& device) {
  if (reports::is_software(device) && (request.fit || !request.budgets.empty())) {
    throw InputError(fmt::format("--budget is refused on {}: its times say nothing about a GPU",
                                 reports::device_label(device)));
  }
  if (const std::string& tuned_on = request.device.tuning.device;
      request.tuning_file && tuned_on != device.name)
    print_warning(
        fmt::format("the shapes of --tuning were found on {}, and may be slow on this device", tuned_on));
}

void describe_request(reports::Context& context, const Request& request, Sources& sources) {
  context.suite = to_string(*request.suite);
  context.seed = request.options.suite.seed;
  context.shard = request.shard;
  context.validated = request.device.validate;
  context.label = request.label;
  context.revision = request.revision.name;
  context.revision_date = request.revision.date;
  context.refresh = request.refresh;
  context.input = request.files.input.value_or("").string();
  context.config = request.config_file.value_or("");
  context.set = request.set;
  context.job = job_digest(request, sources);
}

[[noreturn]] void refuse_empty_selection(const Request& request) {
  if (request.soaks())
    throw InputError(
        "--filter selects no kernel: a soak's names are like lens/tuned/soak, and --list prints them");
  const Words& variants = request.options.suite.variants;
  bench::Options in_place = request.options;
  in_place.suite.variants = {in_place_variant};
  std::string_view more =
      variants.empty() && request.suite == Suite::quick ? ", and --suite full has more" : "";
  if (variants.empty() && request.parts.rows && !filtered(request, row_tasks(plan_rows(in_place))).empty())
    more = ", and --variant in-place has such rows";
  const Words filters = mapped(request.filters, &Pattern::text);
  throw InputError(
      fmt::format("nothing in the {} suite{} matches {}; --list without it prints the names{}",
                  to_string(*request.suite), variants.empty() ? "" : " with --variant " + join(variants, ","),
                  filters.empty() ? "the selection" : "--filter " + shell_command(filters), more));
}

void check_budgets(const Plan& plan) {
  // A budget holds for all of a timeline, or else it is not met.
  const bool has_timeline = !plan.request.config.timeline.empty();
  for (const Task& task : plan.rows) {
    if (!has_timeline || (!task.pass->rows.headline && task.pass->followed.empty()) || !plan.has_budget(task))
      continue;
    const auto& play = task.row.play;
    const std::string left_out = play ? play->part_left_out() : "nothing plays it: give --frames";
    if (!left_out.empty()) throw InputError("--budget must hold for the whole timeline, and " + left_out);
  }
  for (const BudgetRule& rule : plan.request.budgets) {
    if (std::ranges::none_of(plan.rows, [&](const Task& row) { return rule.rows.matches(row.name); }))
      throw InputError(fmt::format("--budget '{}' matches no selected row; --list prints them", rule.text));
  }
}

void select_tasks(Plan& plan, const Sources& sources) {
  const Request& request = plan.request;
  const bench::Options& options = request.options;
  if (request.parts.cases) {
    plan.cases =
        filtered(request, request.soaks() ? soak_tasks(options.suite, plan.soak_job)
                                          : case_tasks(conformance::all_cases(options.suite, sources)));
  }
  if (request.parts.rows)
    plan.rows = plan.fit ? Tasks{row_task(plan.fit->row)} : filtered(request, row_tasks(plan_rows(options)));
  Tasks selected = plan.cases;
  extend(selected, plan.rows);
  if (selected.empty()) refuse_empty_selection(request);
  if (request.parts.rows) check_rows(request, rows_of(plan.rows));
  check_budgets(plan);
  check_selection(request, selected);
  if (!request.words.expectations.empty())
    request.expectations.warn_of_strangers(every_name(options, sources));
  plan.context.selection = Digest().add(join(names_of(selected), "\n")).hex();
}

// Dealing tasks out in turn gives every shard its share of the slow ones.
void keep_shard(Plan& plan) {
  const reports::Shard shard = plan.request.shard;
  std::size_t dealt = 0;
  for (Tasks* tasks : {&plan.cases, &plan.rows})
    std::erase_if(*tasks, [&](const Task&) { return dealt++ % shard.count + 1 != shard.index; });
  if (plan.cases.empty() && plan.rows.empty()) {
    throw InputError(fmt::format("--shard {}/{} is empty: the selection has only {}", shard.index,
                                 shard.count, reports::counted(dealt, "name")));
  }
}

void add_ceilings(Plan& plan) {
  Tasks& all = plan.rows_and_ceilings;
  all = row_tasks(bench::with_ceilings(plan.request.options, rows_of(plan.unskipped(plan.rows))));
  for (const Task& row : plan.rows) {
    if (plan.skips(row) && std::ranges::count(all, row.name, &Task::name) == 0) all.push_back(row);
  }
}

void add_pictures(Plan& plan, const Sources& sources) {
  Tasks running = plan.unskipped(plan.cases);
  extend(running, plan.unskipped(plan.rows));
  for (const Pass& pass : all_passes()) {
    if (!pass.writes_image() || std::ranges::count(running, &pass, &Task::pass) == 0) continue;
    plan.pictures.push_back(picture_task({.pass = &pass,
                                          .variant = pass.usual(),
                                          .size = sources.own_size().value_or(Extent{1280, 720}),
                                          .settings = settings_for(pass, plan.request.config.settings)}));
  }
}

// One for each pass and swept value, from the row that the report leads with.
void add_sweep_pictures(Plan& plan) {
  constexpr std::size_t most_pictures = 36;
  std::vector<bench::RowSpec> rows = rows_of(plan.unskipped(plan.rows));
  std::erase_if(rows, [](const bench::RowSpec& row) { return row.sweep.empty() || !row.size || row.play; });
  std::ranges::stable_sort(rows, {}, [](const bench::RowSpec& row) {
    return std::tuple(row.variant != row.pass->usual(), row.cache, !row.label.empty(), row.format,
                      std::abs(std::log(static_cast<double>(row.size->pixels()) / (3840.0 * 2160))));
  });
  std::set<std::pair<const Pass*, decltype(bench::RowSpec::sweep)>> seen;
  std::erase_if(rows, [&](const bench::RowSpec& row) { return !seen.emplace(row.pass, row.sweep).second; });
  const std::size_t drawn = std::min(rows.size(), most_pictures);
  if (drawn < rows.size())
    print_note(fmt::format("{} of the {} swept values get a picture", drawn, rows.size()));
  for (std::size_t i = 0; i < drawn; ++i)
    plan.pictures.push_back(picture_task(rows[i * (rows.size() - 1) / std::max<std::size_t>(drawn - 1, 1)]));
}

}  // namespace

Tasks Plan::unskipped(Tasks tasks) const {
  std::erase_if(tasks, [&](const Task& task) { return skips(task); });
  return tasks;
}

Plan make_plan(const Request& request, const std::function<reports::Context()>& identify) {
  Plan plan{request};
  if (request.soak_seconds && !request.config.timeline.empty())
    throw InputError("--config holds a timeline, but --soak makes its own");
  if (request.soak_job)
    plan.soak_job = blaming("--job", [&] { return conformance::parse_recipe(*request.soak_job); });
  Sources sources = read_sources(request);
  if (request.fit) plan.fit = plan_fit(request, sources);

  if (!request.list || !request.suite) {
    plan.context = identify();
    check_device(request, plan.context.device);
    plan.context.left_out = settle_suite(plan.request, plan.context);
  }
  select_tasks(plan, sources);
  describe_request(plan.context, plan.request, sources);
  keep_shard(plan);
  if (request.list) return plan;

  // A software device has the cores busy already, and a slow GPU is itself what the cases wait for.
  if (!request.soaks() && is_fast_gpu(plan.context))
    plan.jobs = jobs_for(plan.cases.size(), std::thread::hardware_concurrency(), os::available_memory());
  plan.jobs = request.jobs.value_or(plan.jobs);
  if (request.parts.rows && !plan.fit) add_ceilings(plan);
  if (request.parts.pictures) add_pictures(plan, sources);
  add_sweep_pictures(plan);
  plan.context.open = planned_entries(plan);
  return plan;
}

}  // namespace rainbench
