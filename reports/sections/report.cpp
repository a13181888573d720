#include "reports/sections/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/order.h"
#include "reports/sections/sections.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// "input frame.png, config game.json, wetness=1". Empty if the user gave none.
std::string work_label(const Context& context) {
  return join_filled({context.input.empty() ? "" : "input " + context.input,
                      context.config.empty() ? "" : "config " + context.config, join(context.set, ", ")},
                     ", ");
}

// Which one of its model the device is, and the layers that were active. Empty if the run does not say.
std::string setup_label(const Context& context) {
  if (context.device.uuid.empty()) return {};
  return fmt::format("device {}, layers: {}", context.device.uuid,
                     context.layers.empty() ? "none" : join(context.layers, ", "));
}

Blocks run_banner(const Results& results) {
  const Context& context = results.context;
  const char* caution =
      is_software(context.device) ? "A CPU did this work: its times say nothing about any GPU." : "";
  Blocks banner{Text{driver_label(context.device)}, Text{run_label(context)},
                Text{work_label(context)},          Text{setup_label(context)},
                Text{context.left_out, "software"}, Text{caution, "software"}};
  // The user's own rain, or else the most of ours that the run has drawn.
  std::vector<std::string> passes = each(context.own_passes, [](const OwnPass& pass) { return pass.name; });
  passes.insert(passes.end(), {"frame", "rain", "emitter", "sheets", "snow", "lens", "splash"});
  for (const std::string& pass : passes) {
    const auto picture = std::ranges::find(results.pictures, pass, &Picture::title);
    if (picture == results.pictures.end()) continue;
    banner.emplace_back(*picture);
    break;
  }
  return banner;
}

// Those of swept rows stand with their sweeps.
Section pictures_section(const Results& results) {
  Pictures pictures{.all = results.pictures, .lead = "Click one to enlarge it.", .counts_missing = true};
  std::erase_if(pictures.all,
                [](const Picture& picture) { return picture.title.find('=') != std::string::npos; });
  return {"Pictures", "", {pictures}};
}

Section details_section(const Runs& latest) {
  Section section{"Latest run in detail"};
  for (const Results* run : latest) {
    const Report report = report_of(*run);
    const std::string title = device_title(*run, latest) + ": " + verdict_line(report.verdict);
    const Blocks blocks{Text{run_label(run->context), "lead"}, Text{work_label(run->context), "lead"},
                        report};
    section.blocks.emplace_back(
        Fold{title, {Box{"run", blocks}}, latest.size() == 1 || !report.verdict.passed()});
  }
  return section;
}

}  // namespace

Report report_of(const Results& run) {
  Report report{"rainbench", verdict_of(run), device_label(run.context.device), run_title(run.context),
                run_banner(run)};
  for (const auto section :
       {failures_section, answers_section, explanations_section, overview_section, billboards_section,
        exceptions_section, sweeps_section, own_passes_section, cost_section, pixels_section, counts_section,
        tuning_section, techniques_section, benchmarks_section, wetness_section, error_section,
        shaders_section, pictures_section, data_section})
    report.sections.push_back(section(run));
  return report;
}

Report report_of(const std::vector<Results>& runs, const History& history) {
  if (runs.size() == 1) return report_of(runs[0]);
  const Runs latest = latest_runs(runs);
  Report report{"rainbench", fleet_verdict(runs), "", counted(latest.size(), "device")};
  for (const Results* run : latest)
    report.banner.emplace_back(Text{run_title(run->context) + "; " + driver_label(run->context.device)});
  if (latest.size() == 1) {
    report.title = run_title(latest[0]->context);
    report.banner = run_banner(*latest[0]);
  }
  report.sections = {ranking_section(latest), fleet_section(latest),   changes_section(history),
                     standing_section(runs),  devices_section(latest), compilers_section(runs),
                     trend_section(history),  runs_section(history),   details_section(latest)};
  return report;
}

Report report_of(const History& history) {
  Report report{"rainbench history", history.verdict, "", counted(history.devices.size(), "device")};
  if (history.devices.size() == 1) {
    const Context& latest = history.devices[0].runs.back().context;
    report.device = device_label(latest.device);
    report.title = run_title(latest);
  }
  for (const DeviceHistory& device : history.devices) {
    const Context &first = device.runs.front().context, &last = device.runs.back().context;
    report.banner.emplace_back(
        Text{fmt::format("{}{}, from {} to {}", history.devices.size() > 1 ? run_title(last) + ": " : "",
                         counted(device.runs.size(), "run"), run_name(first), run_name(last))});
    if (device.accepted > 0)
      report.banner.emplace_back(Text{
          fmt::format("--accept leaves out the levels of the first {}.", counted(device.accepted, "run"))});
  }
  report.sections = {changes_section(history), trend_section(history), runs_section(history)};
  return report;
}

}  // namespace rainbench::reports
