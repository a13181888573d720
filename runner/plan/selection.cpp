#include "runner/plan/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bench/empty_sky.h"
#include "passes/inputs/sequence.h"
#include "runner/output/console.h"
#include "support/text.h"

namespace rainbench {
namespace {

using RowSpecs = std::vector<bench::RowSpec>;

void check_swept_rows(const bench::Options& options, const RowSpecs& rows) {
  std::set<std::string> swept;
  for (const bench::RowSpec& row : rows) {
    if (row.sweep.empty()) continue;
    for (const auto& [name, value] : row.sweep) swept.insert(name);
    blaming("--sweep: " + row.name(),
            [&] { row.pass->workload(row.settings, row.size.value_or(Extent{1, 1}), row.format); });
  }
  for (const bench::Sweep& sweep : options.sweeps) {
    if (!swept.contains(sweep.name))
      throw InputError(fmt::format(
          "--sweep: no selected row reads {}; --list without --filter prints the names", sweep.name));
  }
}

// The rows' names hold the values that they take in place of these.
void note_replaced(const bench::Options& options, const RowSpecs& rows) {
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
  std::ranges::for_each(notes, print_note);
}

void check_timeline(const bench::Options& options, const RowSpecs& rows) {
  const auto headline =
      std::ranges::find_if(rows, [](const bench::RowSpec& row) { return row.pass->rows.headline; });
  if (!options.play) {
    if (headline != rows.end() && !options.suite.timeline.empty())
      print_warning("the rows of 'frame' do not read the timeline; --frames N plays it");
    return;
  }
  const bench::Play& play = *options.play;
  std::set<const Pass*> playing;
  for (const bench::RowSpec& row : rows) {
    // It refuses what it cannot play.
    if (row.play && playing.insert(row.pass).second)
      Sequence(*row.pass, options.suite.settings, play.entries, play.frames, play.fps).next();
  }
  if (playing.empty())
    throw InputError(
        "--frames plays 'frame', or a pass of yours that reads `time` or `frame`, and no row of it is "
        "selected");
  const bool follows = std::ranges::any_of(playing, [](const Pass* pass) { return !pass->followed.empty(); });
  if (headline == rows.end() && (play.entries.empty() || follows)) return;
  if (headline == rows.end())
    throw InputError(
        "only 'frame' or a pass with particles plays the timeline, and no row of it is selected");
  if (play.entries.empty())
    print_warning("--frames has no timeline to play, so the player stands in the rain, and is never hit");
  for (const bench::Sweep& sweep : options.sweeps) {
    for (const auto& [name, unused] : settings_for(*headline->pass, {{sweep.name, ""}})) {
      if (name == "lens.wetness" || name == "splash.age")
        print_warning(
            fmt::format("--sweep: the timeline drives {}, whatever value a row is named for", name));
    }
    check_not_set_at_start(sweep.name, play.entries, "--sweep");
  }
  const double end = play.frames / play.fps;
  if (std::ranges::any_of(play.entries, [&](const TimelineEntry& entry) { return entry.time > end; }))
    print_warning(fmt::format("the timeline goes on after the {:g} s that --frames and --fps cover", end));
}

}  // namespace

Tasks filtered(const Request& request, Tasks tasks) {
  if (!request.filters.empty())
    std::erase_if(tasks, [&](const Task& task) { return !any_matches(request.filters, task.name); });
  return tasks;
}

void warn_of_unread_settings(const Request& request, const Tasks& selected) {
  std::vector<const Pass*> passes;
  for (const Pass& pass : all_passes()) {
    const auto takes_settings = [&](const Task& task) { return task.pass == &pass && task.takes_settings; };
    if ((pass.reads.timeline && request.frames) || std::ranges::any_of(selected, takes_settings))
      passes.push_back(&pass);
  }
  for (const auto& [name, value] : unread_by(passes, request.config.settings))
    print_warning("no selected row or `input` case reads " + name);
}

void check_selection(const Request& request, const Tasks& selected) {
  for (const Pass& pass : all_passes()) {
    if (std::ranges::count(selected, &pass, &Task::pass) > 0) check_settings(pass, request.config.settings);
  }
  warn_of_unread_settings(request, selected);
  for (const Pattern& filter : request.filters) {
    if (std::ranges::none_of(selected, [&](const Task& task) { return filter.matches(task.name); }))
      print_warning(fmt::format("--filter '{}' selects nothing", filter.text()));
  }
}

Tasks select_rows(const Request& request, const Tasks& rows, const std::string& kind) {
  Tasks selected = filtered(request, rows);
  if (selected.empty()) throw InputError("--filter matches no " + kind);
  check_selection(request, selected);
  bench::check_skies(rows_of(selected), request.config.settings);
  return selected;
}

void check_rows(const Request& request, const RowSpecs& rows) {
  const bench::Options& options = request.options;
  check_swept_rows(options, rows);
  note_replaced(options, rows);
  check_timeline(options, rows);
  // A fit looks at the values that it tries, and not at the row that it starts from.
  if (!request.fit) bench::check_skies(rows, options.suite.settings);

  if (options.explain && std::ranges::none_of(rows, &bench::RowSpec::explain))
    throw InputError("--explain is for the rows of passes, and none is selected");
  if (options.sustain_seconds == 0) return;
  const auto sustained =
      std::ranges::count_if(rows, [](const bench::RowSpec& row) { return row.sustain_seconds > 0; });
  if (sustained == 0) throw InputError("--sustain is for the rows of passes, and none is selected");
  if (sustained > 1 && !request.list)
    print_note(fmt::format("{} rows are each sustained for {:g} s", sustained, options.sustain_seconds));
}

}  // namespace rainbench
