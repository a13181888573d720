#include "cli/flags/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string_view>

#include "bench/empty_sky.h"
#include "cli/console.h"
#include "cli/flags/config.h"
#include "cli/flags/selection.h"
#include "passes/inputs/sequence.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

bench::Sweep parse_sweep(const std::string& text) {
  const std::vector<std::string> sides = split(text, '=');
  if (sides.size() != 2 || sides[0].empty() || sides[1].empty())
    throw InputError(fmt::format("--sweep: '{}' is not of the form NAME=A,B,C", text));
  if (sides[0] == "size") throw InputError("--sweep: size is no parameter; give --size a list");
  bench::Sweep sweep{sides[0]};
  std::set<std::string> seen;
  for (const std::string& value : split(sides[1], ',')) {
    if (seen.insert(value).second) sweep.values.push_back(value);
  }
  return sweep;
}

void check_sweep(const bench::Sweep& sweep) {
  for (const std::string& value : sweep.values) {
    try {
      check_settings({{sweep.name, bench::swept_setting(value)}});
    } catch (const InputError& error) {
      const bool of_vector = std::string_view(error.what()).ends_with("between them");
      throw InputError(
          fmt::format("--sweep: {}{}", error.what(),
                      of_vector ? ". In a sweep, write colons for those, as in 0:1.7:0,0:5:0" : ""));
    }
  }
}

std::vector<bench::Sweep> read_sweeps(const Arguments& arguments) {
  std::vector<bench::Sweep> sweeps;
  std::size_t points = 1;
  for (const std::string& text : arguments.all("--sweep")) {
    points *= sweeps.emplace_back(parse_sweep(text)).values.size();
    if (points > bench::most_swept_rows)
      throw InputError(fmt::format("--sweep makes more than the limit of {} rows: give fewer values",
                                   bench::most_swept_rows));
  }
  for (const Pass& pass : all_passes()) {
    std::set<std::string> swept;
    for (const bench::Sweep& sweep : sweeps) {
      for (const auto& [parameter, unused] : settings_for(pass, {{sweep.name, ""}})) {
        if (!swept.insert(parameter).second)
          throw InputError(fmt::format("--sweep: {} of {} is swept twice", parameter, pass.name));
      }
    }
  }
  std::ranges::for_each(sweeps, check_sweep);
  return sweeps;
}

// The rows' names hold the values that they take in place of these.
void note_replaced(const bench::Options& options, const std::vector<bench::RowSpec>& rows) {
  std::set<std::string> notes;
  for (const bench::RowSpec& row : rows) {
    if (row.sweep.empty() && (!row.count || options.counts.empty())) continue;
    const Settings given = settings_for(*row.pass, options.suite.settings);
    for (const auto& [name, value] : row.sweep) {
      for (const std::string& parameter : row.reached_by(name)) {
        if (given.contains(parameter) || (parameter == row.pass->rows.count && !options.counts.empty()))
          notes.insert(fmt::format("--sweep {} replaces the other value that is given for it", name));
      }
    }
    if (!row.count_is_swept && !options.counts.empty() && given.contains(row.pass->rows.count) &&
        std::ranges::count(options.counts, parse_number(given.at(row.pass->rows.count), "count")) == 0)
      notes.emplace("--count replaces the count of --config");
  }
  for (const std::string& note : notes) print_progress("note: " + note);
}

}  // namespace

Flag sweep_flag() {
  return {"--sweep", "NAME=A,B,C", "A row for each value of a parameter; repeat for a grid", true};
}

FlagGroup over_time_flags() {
  return {
      "Over time",
      {{"--frames", "N", "Time the timeline of --config frame by frame, in the rows of 'frame'"},
       {"--fps", "F", "Frames a second of that timeline (default 30)"},
       {"--sustain", "SECONDS", "Run each selected row that long, to see whether the device slows down"}}};
}

void read_budget_axes(const Arguments& arguments, bench::Options& options) {
  options.sweeps = read_sweeps(arguments);
  if (!options.sweeps.empty() && arguments.has("--filter")) {
    std::vector<Pattern> patterns;
    for (const std::string& expression : arguments.all("--filter"))
      patterns.emplace_back(expression, "--filter");
    options.selects = [patterns](const std::string& name) {
      return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(name); });
    };
  }
  constexpr std::uint32_t most_frames = 20000;  // each is stored, in every row
  if (const auto frames = arguments.whole("--frames", 1, most_frames)) {
    options.play = std::make_shared<bench::Play>(bench::Play{
        read_config(arguments).timeline, *frames, arguments.number("--fps", 0.001, 1000).value_or(30)});
  } else if (arguments.has("--fps")) {
    throw InputError("--fps needs --frames");
  }
  options.sustain_seconds = arguments.number("--sustain", 0.1, 86400).value_or(0);
}

void check_budget_axes(const Arguments& arguments, const bench::Options& options,
                       const std::vector<std::string>& selected) {
  const std::set<std::string> names(selected.begin(), selected.end());
  std::vector<bench::RowSpec> rows = bench::plan_rows(options);
  std::erase_if(rows, [&](const bench::RowSpec& row) { return !names.contains(row.name()); });
  std::set<std::string> swept;
  for (const bench::RowSpec& row : rows) {
    if (row.sweep.empty()) continue;
    for (const auto& [name, value] : row.sweep) swept.insert(name);
    try {
      row.pass->workload(row.settings, row.size.value_or(Extent{1, 1}), row.format);
    } catch (const InputError& error) {
      throw InputError(fmt::format("--sweep: {}: {}", row.name(), error.what()));
    }
  }
  for (const bench::Sweep& sweep : options.sweeps) {
    if (!swept.contains(sweep.name))
      throw InputError(fmt::format(
          "--sweep: no selected row reads {}; --list without --filter prints the names", sweep.name));
  }

  note_replaced(options, rows);

  const auto headline =
      std::ranges::find_if(rows, [](const bench::RowSpec& row) { return row.pass->rows.headline; });
  if (const auto& play = options.play) {
    if (headline == rows.end())
      throw InputError("--frames plays a timeline through 'frame', and no row of it is selected");
    // It refuses what it cannot play.
    const Sequence trial(*headline->pass, options.suite.settings, play->cues, play->frames, play->fps);
    if (play->cues.empty())
      print_warning("--frames has no timeline to play, so the player stands in the rain, and is never hit");
    for (const bench::Sweep& sweep : options.sweeps) {
      for (const auto& [name, unused] : settings_for(*headline->pass, {{sweep.name, ""}})) {
        if (name == "lens.wetness" || name == "splash.age")
          print_warning(
              fmt::format("--sweep: the timeline drives {}, whatever value a row is named for", name));
      }
    }
    for (const bench::Sweep& sweep : options.sweeps) check_not_cued(sweep.name, play->cues, "--sweep");
    const double end = play->frames / play->fps;
    if (std::ranges::any_of(play->cues, [&](const Cue& cue) { return cue.time > end; }))
      print_warning(fmt::format("the timeline goes on after the {:g} s that --frames and --fps cover", end));
  } else if (headline != rows.end() && !options.suite.timeline.empty()) {
    print_warning("the rows of 'frame' do not read the timeline; --frames N plays it");
  }

  // `fit` looks at the values that it tries, and not at the row that it starts from.
  if (!arguments.has("--vary")) bench::check_skies(options, selected);

  if (options.sustain_seconds == 0) return;
  const auto sustained =
      std::ranges::count_if(rows, [](const bench::RowSpec& row) { return row.sustain_seconds > 0; });
  if (sustained == 0) throw InputError("--sustain is for the rows of passes, and none is selected");
  if (sustained > 1 && !arguments.has("--list"))
    print_progress(
        fmt::format("note: {} rows are each sustained for {:g} s", sustained, options.sustain_seconds));
}

FlagGroup naming_flags() {
  return {"Reports",
          {{"--label", "TEXT", "The run's name in reports"},
           {"--refresh", "HZ", "The rate of the frame that shares are of (default 60)"}}};
}

void name_run(const Arguments& arguments, reports::Context& context) {
  constexpr std::size_t longest_label = 200;
  context.label = arguments.text("--label").value_or("");
  if (context.label.size() > longest_label)
    throw InputError(fmt::format("--label is over the limit of {} bytes", longest_label));
  context.refresh = arguments.number("--refresh", 1, 10000);
  context.input = arguments.text("--input").value_or("");
  context.config = arguments.text("--config").value_or("");
  context.set = arguments.all("--set");
}

}  // namespace rainbench::cli
