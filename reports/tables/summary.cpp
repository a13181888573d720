#include "reports/tables/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/escape.h"
#include "reports/results/units.h"
#include "reports/tables/budget.h"
#include "reports/tables/findings.h"
#include "reports/tables/own_passes.h"
#include "reports/tables/shaders.h"
#include "reports/tables/techniques.h"
#include "reports/tables/timing.h"
#include "reports/verdict/verdict.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

constexpr std::size_t most_failures_listed = 30;

Table identity_table(const Context& context) {
  Table table{run_title(context), {}, {}, {driver_label(context.device), run_label(context)}};
  if (const std::string work = work_label(context); !work.empty()) table.notes.push_back(work);
  if (const std::string setup = setup_label(context); !setup.empty()) table.notes.push_back(setup);
  if (!context.left_out.empty()) table.notes.push_back(context.left_out);
  if (is_software(context.device)) table.notes.emplace_back(software_caution);
  return table;
}

Table benchmark_table(const Results& results) {
  constexpr std::size_t most_rows_by_name = 30;
  return results.benchmarks.size() <= most_rows_by_name ? row_table(results) : job_table(results);
}

Table failures_with_detail(const Results& results) {
  Table table = failure_table(results, most_failures_listed);
  const std::vector<CaseResult> failures = failures_of(results);
  if (failures.empty()) return table;
  constexpr std::size_t most_lines = 8;
  const std::vector<std::string> lines = split(trim(failures[0].message), '\n');
  for (std::size_t i = 1; i < std::min(lines.size(), most_lines); ++i)
    table.notes.push_back(fmt::format("{}: {}", failures[0].name, lines[i]));
  if (!failures[0].reproduce.empty())
    table.notes.push_back("Reproduce the first with: " + failures[0].reproduce);
  return table;
}

}  // namespace

std::string run_title(const Context& context) {
  return (context.label.empty() ? "" : context.label + ": ") + device_label(context.device);
}

std::string work_label(const Context& context) {
  std::vector<std::string> parts;
  if (!context.input.empty()) parts.push_back("input " + context.input);
  if (!context.config.empty()) parts.push_back("config " + context.config);
  parts.insert(parts.end(), context.set.begin(), context.set.end());
  return join(parts, ", ");
}

std::string setup_label(const Context& context) {
  if (context.device.uuid.empty()) return {};
  return fmt::format("device {}, layers: {}", context.device.uuid,
                     context.layers.empty() ? "none" : join(context.layers, ", "));
}

std::string run_label(const Context& context) {
  std::string text = "rainbench " + context.version;
  if (!context.commit.empty()) text += " at " + context.commit;
  if (!context.shader_hash.empty()) text += ", shaders " + shaders_label(context);
  if (context.soak) {
    text += fmt::format(", a soak of {} in {:.0f} s, seed {}", counted(context.soak->jobs, "job"),
                        context.soak->seconds, context.seed);
  } else if (!context.suite.empty()) {
    text += fmt::format(", {} suite, seed {}", context.suite, context.seed);
  }
  if (context.shard.count > 1) text += fmt::format(", shard {}/{}", context.shard.index, context.shard.count);
  if (context.validated) text += ", with the validation layer";
  if (!context.tuning.empty()) text += ", tuned as " + context.tuning;
  return fmt::format("{}, {}", text, context.date);
}

std::string console_summary(const Results& results) {
  std::string text = to_console(identity_table(results.context)) + '\n';
  const auto add = [&](const Table& table) { text += table.rows.empty() ? "" : to_console(table) + '\n'; };
  add(shader_table(results));
  add(conformance_table(results));
  add(benchmark_table(results));
  add(own_pass_table(results));
  add(exception_table(results));
  if (const Table headline = headline_table(results); !headline.title.empty())
    text += to_console(headline) + '\n';
  for (const Table& answer : budget_answers(results)) text += to_console(answer) + '\n';
  add(failures_with_detail(results));
  return fmt::format("{}{} on {}\n", text, verdict_line(verdict_of(results)),
                     printable_line(device_label(results.context.device)));
}

std::string markdown_summary(const Results& results) {
  std::string text = fmt::format("## rainbench {}\n\n", escape_markdown(verdict_line(verdict_of(results))));
  const auto add = [&](const Table& table) { text += table.rows.empty() ? "" : to_markdown(table); };
  text += to_markdown(identity_table(results.context));
  add(failures_with_detail(results));
  for (const Table& answer : budget_answers(results)) text += to_markdown(answer);
  text += to_markdown(headline_table(results));
  add(own_pass_table(results));
  add(cost_table(results));
  text += to_folded_markdown(technique_table(results));
  text += to_folded_markdown(benchmark_table(results));
  text += to_folded_markdown(conformance_table(results));
  text += to_folded_markdown(shader_table(results));
  text += to_folded_markdown(exception_table(results));
  return text;
}

}  // namespace rainbench::reports
