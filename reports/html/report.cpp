#include "reports/html/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/html/sections.h"
#include "reports/results/escape.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/findings.h"
#include "reports/tables/fleet.h"
#include "reports/tables/own_passes.h"
#include "reports/tables/shaders.h"
#include "reports/tables/summary.h"
#include "reports/tables/timing.h"
#include "reports/verdict/verdict.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string banner(const Verdict& verdict, const std::string& title, const std::string& details_html) {
  const std::string word = verdict_word(verdict);
  const std::string badge = text_element("strong", "badge " + to_lower(word), word);
  return fmt::format("<header>{}{}{}{}</header>\n", text_element("p", "brand", "rainbench"),
                     block("verdict", badge + text_element("span", "", verdict.reason)),
                     text_element("h1", "", title), details_html);
}

std::string run_banner(const Results& results, const Verdict& verdict, Gallery& gallery) {
  const Context& context = results.context;
  std::string details =
      text_element("p", "", driver_label(context.device)) + text_element("p", "", run_label(context)) +
      text_element("p", "", work_label(context)) + text_element("p", "", setup_label(context));
  details += text_element("p", "software", context.left_out);
  if (is_software(context.device)) details += text_element("p", "software", software_caution);
  if (const BenchmarkRow* headline = headline_row(results)) {
    const auto rain = std::ranges::find(results.pictures, headline->pass, &Picture::title);
    if (rain != results.pictures.end()) details += gallery.backdrop(*rain);
  }
  return banner(verdict, run_title(context), details);
}

std::string tile(std::string_view label, std::string_view figure, std::string_view remark,
                 bool failing = false) {
  return block("card tile", text_element("span", "", label) +
                                text_element("strong", failing ? "bad" : "", figure) +
                                text_element("small", "", remark));
}

std::string headline_tiles(const BenchmarkRow& row, const Context& context) {
  std::string html = tile("All the rain, " + interval_of(row), format_number(row.time / 1e3) + " ms",
                          job_of(row), !fault_of(row).empty());
  html +=
      tile(fmt::format("Of a {} frame", refresh_of(context)), format_percent(row.time / frame_time(context)),
           row.copy_ratio ? format_number(*row.copy_ratio) + " times a copy of the frame" : "");
  return html;
}

std::string stages_card(const BenchmarkRow& row) {
  std::vector<ChartBar> parts;
  parts.reserve(row.stages.size());
  for (const Stage& stage : row.stages)
    parts.push_back({stage.name, stage.time, format_time(stage.time), "", static_cast<int>(parts.size())});
  const std::string bar = stacked_bar(parts);
  const std::string caption = fmt::format("Where the frame's time goes. {}", stages_note(row));
  return bar.empty() ? "" : block("card stages", text_element("span", "", caption) + bar);
}

std::string overview(const Results& results, Gallery& gallery) {
  const BenchmarkRow* headline = headline_row(results);
  std::string tiles = headline != nullptr ? headline_tiles(*headline, results.context) : "";
  if (const std::size_t cases = results.conformance.size(); cases > 0) {
    const std::size_t passed = std::ranges::count(results.conformance, Status::pass, &CaseResult::status);
    const std::size_t failed = failures_of({.conformance = results.conformance}).size();
    tiles += tile("Cases passed", fmt::format("{} / {}", passed, cases),
                  fmt::format("{} failed, {} skipped, flaky or expected", failed, cases - passed - failed),
                  failed > 0);
  }
  if (const std::size_t rows = results.benchmarks.size() + results.unmeasured.size(); rows > 0) {
    const std::size_t failed =
        failures_of({.benchmarks = results.benchmarks, .unmeasured = results.unmeasured}).size();
    tiles += tile("Rows measured", fmt::format("{} / {}", results.benchmarks.size(), rows),
                  fmt::format("{} failed, {} unstable", failed,
                              std::ranges::count_if(results.benchmarks, &BenchmarkRow::unstable)),
                  failed > 0);
  }
  return answer_cards(results, gallery) + block("tiles", tiles) +
         (headline != nullptr ? stages_card(*headline) : "");
}

Table case_table(const Results& results) {
  Table table{"Every case", {{"name"}, {"status"}, {"error / bound", Align::right}, {"notes"}}};
  for (const CaseResult& result : results.conformance) {
    const Tone tone = fails(result.status)            ? Tone::bad
                      : result.status == Status::pass ? Tone::good
                                                      : Tone::warning;
    table.rows.push_back({result.name,
                          {std::string(status_name(result.status)), tone},
                          result.worst ? format_number(result.worst->share) : "",
                          {join(result.notes, "; "), Tone::muted}});
  }
  return without_empty_columns(table);
}

Table stage_table(const Results& results) {
  Table table{"Stages, with the driver's statistics",
              {{"row"}, {"stage"}, {"time", Align::right}, {"the driver's figures"}}};
  for (const BenchmarkRow* row : typical_rows(results)) {
    for (const Stage& stage : row->stages) {
      std::vector<std::string> figures;
      figures.reserve(stage.statistics.size());
      for (const auto& [name, value] : stage.statistics)
        figures.push_back(value == std::floor(value) ? fmt::format("{} {:.0f}", name, value)
                                                     : fmt::format("{} {:g}", name, value));
      table.rows.push_back({&stage == row->stages.data() ? row->name : "",
                            stage.name,
                            format_time(stage.time),
                            {join(figures, ", "), Tone::muted}});
    }
  }
  table.notes.emplace_back(
      "Only the times are measured. Any other figure is as the driver reports it, unchecked.");
  return without_empty_columns(table);
}

// Comes after the failures, whose missing pictures it counts too.
Section pictures_section(const Results& results, Gallery& gallery) {
  std::vector<Picture> of_passes = results.pictures;
  std::erase_if(of_passes,
                [](const Picture& picture) { return picture.title.find('=') != std::string::npos; });
  const std::string figures = gallery.figures(of_passes, Fidelity::compact);
  return {"Pictures", figures.empty() ? "" : "Click one to enlarge it.",
          figures + gallery.take_missing_note()};
}

Section shaders_section(const Results& results) {
  if (results.shaders.empty()) return {};
  return {"Shaders", "", block("card", to_html(shader_table(results)))};
}

Section own_passes_section(const Results& results) {
  if (results.context.own_passes.empty()) return {};
  return {"Your passes", "Each row stands beside the same row of the pass that it implements.",
          folded_if_long(own_pass_table(results))};
}

std::string run_sections(const Results& results, Gallery& gallery, std::string_view prefix) {
  Table rows = row_table(results);
  rows.title = "Every benchmark row";
  const std::string data = folded(rows) + folded(stage_table(results)) + folded(case_table(results)) +
                           folded(exception_table(results)) + folded(raw_statistics_table(results));
  const std::string top = overview(results, gallery);
  return top + sections_html({failures_section(results, gallery),
                              sweeps_section(results, gallery),
                              own_passes_section(results),
                              cost_section(results),
                              pixels_section(results),
                              counts_section(results),
                              tuning_section(results),
                              techniques_section(results),
                              wetness_section(results),
                              error_section(results),
                              shaders_section(results),
                              pictures_section(results, gallery),
                              {"All data", "", data}},
                             prefix);
}

std::string report_body(const std::vector<Results>& runs) {
  Gallery gallery;
  const std::vector<const Results*> latest = latest_runs(runs);
  if (runs.size() == 1) {
    const std::string top = run_banner(runs[0], verdict_of(runs[0]), gallery);
    return top + block("page", run_sections(runs[0], gallery, ""));
  }

  std::string names;
  std::string details;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const Results& run = *latest[i];
    const Verdict verdict = verdict_of(run);
    names += text_element("p", "",
                          fmt::format("{}; {}", run_title(run.context), driver_label(run.context.device)));
    details += folded(fmt::format("{}: {}", device_title(run, latest), verdict_line(verdict)),
                      block("run", text_element("p", "lead", run_label(run.context)) +
                                       text_element("p", "lead", work_label(run.context)) +
                                       run_sections(run, gallery, fmt::format("device{}-", i + 1))),
                      latest.size() == 1 || !verdict.passed());
  }
  const Table standing = standing_table(runs);
  return (latest.size() == 1 ? run_banner(*latest[0], fleet_verdict(runs), gallery)
                             : banner(fleet_verdict(runs), counted(latest.size(), "device"), names)) +
         block("page",
               fleet_card(latest) + sections_html({{"Earlier failures", "",
                                                    standing.rows.empty() ? "" : folded_if_long(standing)},
                                                   devices_section(latest),
                                                   compilers_section(runs),
                                                   trend_section(by_device(runs)),
                                                   {"Runs", "", folded_if_long(runs_table(runs))},
                                                   {"Latest run in detail", "", details}},
                                                  ""));
}

}  // namespace

std::string html_report(const std::vector<Results>& runs) {
  const std::vector<const Results*> latest = latest_runs(runs);
  const std::string subject =
      latest.size() == 1 ? run_title(latest[0]->context) : counted(latest.size(), "device");
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>rainbench {}: {}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     verdict_word(fleet_verdict(runs)), escape_markup(subject), style_sheet(),
                     report_body(runs));
}

}  // namespace rainbench::reports
