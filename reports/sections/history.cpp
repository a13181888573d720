#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "reports/results/order.h"
#include "reports/sections/sections.h"
#include "support/text.h"

// The steps, creeps and failures of each device's runs, and a chart of every row.
namespace rainbench::reports {
namespace {

std::string signed_percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

// A long hash is cut to that many digits.
std::string name_of_run(const DeviceHistory& device, std::optional<std::size_t> run,
                        std::size_t digits = 12) {
  const std::string name = run ? run_name(device.runs[*run].context) : "";
  return name.size() > 20 && is_same_revision(name.substr(0, digits), name) ? name.substr(0, digits) : name;
}

// Nothing, if there is only one.
std::string name_of_device(const History& history, const DeviceHistory& device) {
  return history.devices.size() > 1 ? device.name : "";
}

Tick tick_of(const DeviceHistory& device, std::size_t run) {
  const PastRun& past = device.runs[run];
  constexpr std::size_t of_a_hash = 7, of_a_day = 10, longest = 16;
  return {past.place,
          name_of_run(device, run, of_a_hash).substr(0, past.context.revision.empty() ? of_a_day : longest)};
}

// With `marked`, the axis names the run at which that began.
Chart row_chart(const DeviceHistory& device, const RowHistory& row, const Move* marked = nullptr) {
  constexpr std::size_t most_markers = 60;
  const auto change = [](const Move& move) {
    return move.kind_name() + (' ' + signed_percent(std::exp(move.size)));
  };
  Chart chart{row.works[0].name,
              marked != nullptr      ? change(*marked)
              : row.moves.size() > 3 ? counted(row.moves.size(), "change")
                                     : join(each(row.moves, change), ", "),
              {device.context_of(row.readings.back()).revision.empty() ? "run" : "revision"},
              time_axis(Scale::zoomed)};
  const std::size_t last = row.readings.size() - 1, middle = marked != nullptr ? marked->first : last / 2;
  for (const std::size_t reading : std::set<std::size_t>{0, middle, last}) {
    // Of two labels that touch, the right one is drawn.
    if (reading <= middle || 3 * (last - middle) > last)
      chart.x.ticks.push_back(tick_of(device, row.readings[reading].run));
  }
  Series times{"", 0, Stroke::thin};
  std::map<std::size_t, Series> levels;  // by work
  for (const Reading& reading : row.readings) {
    const double x = device.runs[reading.run].place;
    const auto& [time, low, high] = reading.time;
    times.points.push_back({x, time});
    if (reading.level) {
      levels.try_emplace(reading.work, "", marked != nullptr ? 1 : guide_colour, Stroke::band)
          .first->second.points.push_back({x, reading.level_time()});
    }
    if (row.readings.size() > most_markers) continue;
    times.points.back().tip = fmt::format("{}: {}", name_of_run(device, reading.run), format_time(time));
    // A marker hides a narrower interval.
    if (high > low * (1 + process_noise))
      chart.series.push_back({"", guide_colour, Stroke::solid, {{x, low}, {x, high}}});
  }
  for (const auto& [work, level] : levels) chart.series.push_back(level);
  chart.series.push_back(times);
  return chart;
}

struct Moved {
  const DeviceHistory* device;
  const RowHistory* row;
  const Move* move;

  [[nodiscard]] std::size_t run(std::size_t Shift::* reading) const {
    return row->readings[move->*reading].run;
  }
  // It is part of why its row is too slow.
  [[nodiscard]] bool fails() const {
    return row->standing.change == Change::slower && move->size > 0 && move->last > row->standing.best;
  }
};

// Rows that moved one way in the same runs, and for the same reasons. The largest move comes first.
using Event = std::vector<const Moved*>;

std::string event_key(const Moved& one) {
  return fmt::format("{} {} {} {} {} {}", one.device->name, one.move->kind_name(), one.run(&Move::before),
                     one.run(&Move::first), one.move->size > 0, join(one.move->causes, "\n"));
}

// Its title has the whole name of the revision, for git.
Table event_table(const History& history, const Event& event, std::size_t most_rows) {
  const Moved& lead = *event[0];
  const auto name = [&](std::size_t Shift::* reading) {
    return name_of_run(*lead.device, lead.run(reading));
  };
  const bool is_step = lead.move->kind == MoveKind::step;
  Table table{fmt::format("{} {}: {} {}", is_step ? "A step at" : "A creep from",
                          run_name(lead.device->runs[lead.run(&Move::first)].context),
                          counted(event.size(), "row"), lead.move->size > 0 ? "slower" : "faster"),
              columns({"row"}, {"change", "from", "to"}, {"where"})};
  if (history.devices.size() > 1) table.title += " on " + lead.device->name;
  for (const Moved* one : event) {
    const Tone tone = one->fails() ? Tone::bad : one->move->size > 0 ? Tone::warning : Tone::good;
    table.add_row(one->row->works[0].name, Cell(signed_percent(std::exp(one->move->size)), tone),
                  time_cell(one->row->readings[one->move->before].level_time()),
                  time_cell(one->row->readings[one->move->last].level_time()), one->move->stage);
  }
  table = at_most(most_rows, table);
  if (!lead.move->causes.empty()) table.note("Likely cause: {}.", join(lead.move->causes, "; "));
  is_step ? table.note("The run before it is {}.", name(&Move::before))
          : table.note("It goes on to {}.", name(&Move::last));
  return without_empty_columns(table);
}

// Those that fail the history come first, and then the latest.
Blocks event_blocks(const History& history) {
  constexpr std::size_t most_in_text = 20, most_rows_in_text = 8, open_charts = 3, most_folded_charts = 400;
  std::vector<Moved> moves;
  for (const DeviceHistory& device : history.devices) {
    for (const auto& [name, row] : device.rows) {
      for (const Move& move : row.moves) moves.push_back({&device, &row, &move});
    }
  }
  std::ranges::stable_sort(moves, {}, [](const Moved& one) { return -std::abs(one.move->size); });
  std::vector<Event> events = group_by(pointers_to(moves), event_key);
  std::ranges::stable_sort(events, std::greater{}, [](const Event& event) {
    return std::pair(std::ranges::any_of(event, &Moved::fails),
                     order_of(event[0]->device->runs[event[0]->run(&Move::last)].context));
  });

  Blocks blocks;
  std::size_t charts = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    Box open{"charts"}, others{"charts"};
    for (const Moved* one : events[i]) {
      if (++charts > most_folded_charts && (open.blocks.size() == open_charts || i >= most_in_text)) break;
      (open.blocks.size() < open_charts ? open : others)
          .blocks.emplace_back(row_chart(*one->device, *one->row, one->move));
    }
    const Table brief = event_table(history, events[i], most_rows_in_text);
    Table whole = events[i].size() > most_rows_in_text ? event_table(history, events[i], SIZE_MAX) : Table();
    whole.notes.clear();
    const Blocks rest{Listing{whole, page_only}, others};
    blocks.emplace_back(
        Box{"card event index",
            {Text{brief.title, "", "h3"}, Listing{brief, i < most_in_text ? Shown() : page_only}, open,
             Fold{"The other rows", rest}}});
  }
  if (events.size() > most_in_text) {
    const std::string more = fmt::format("The page has {} more.", events.size() - most_in_text);
    blocks.emplace_back(Listing{{.notes{more}}, text_only});
  }
  return blocks;
}

Table spell_table(const History& history) {
  Table table{"Cases and rows that began to fail",
              columns({"device", "name", "what happened", "from", "last passed at", "now"})};
  for (const bool standing : {true, false}) {
    for (const DeviceHistory& device : history.devices) {
      for (const Spell& spell : device.spells) {
        if (device.stands(spell) != standing) continue;
        const std::string ending =
            spell.mended ? "mended at " + name_of_run(device, spell.mended) : "accepted";
        table.add_row(name_of_device(history, device), spell.entry.name, spell.entry.reason,
                      name_of_run(device, spell.first), name_of_run(device, spell.passed),
                      standing ? Cell("fails", Tone::bad) : Cell(ending, Tone::muted));
      }
    }
  }
  return without_empty_columns(table);
}

Table standing_table(const History& history) {
  Table table{fmt::format("Over {:g}% slower than their best level", 100 * history.threshold),
              columns({"verdict", "device", "row"}, {"change", "best", "now"}, {"best at", "note"})};
  for (const Change change : {Change::slower, Change::unsure}) {
    for (const DeviceHistory& device : history.devices) {
      for (const auto& [name, row] : device.rows) {
        if (row.standing.change != change) continue;
        const Reading& best = row.readings[row.standing.best];
        const std::size_t last = row.readings.back().run;
        const bool is_stale = device.runs[last].place < device.runs.back().place;
        table.add_row(
            Cell(change_name(change), change == Change::slower ? Tone::bad : Tone::warning),
            name_of_device(history, device), name, signed_percent(row.standing.now / best.level_time()),
            time_cell(best.level_time()), time_cell(row.standing.now), name_of_run(device, best.run),
            join_filled({row.standing.note, is_stale ? "last timed at " + name_of_run(device, last) : ""},
                        "; "));
      }
    }
  }
  if (!table.rows.empty())
    table.note(
        "'rainbench history' fails a row that is slower, until --accept names a later revision than its "
        "best.");
  return without_empty_columns(table);
}

// The text has its first lines, and the page has more.
void add_long_table(Blocks& blocks, const Table& table) {
  constexpr std::size_t most_in_text = 30, most_on_page = 2000;
  if (table.rows.empty()) return;
  blocks.emplace_back(Listing{at_most(most_in_text, table), text_only});
  blocks.push_back(folded_if_long(at_most(most_on_page, table), page_only));
}

bool has_trend(const DeviceHistory& device) { return device.runs.back().place > 1; }

}  // namespace

Section changes_section(const History& history) {
  Section section{"Changes", "", event_blocks(history)};
  if (section.blocks.empty() && std::ranges::any_of(history.devices, has_trend))
    section.blocks.push_back(card({"No row has a step or a creep"}));
  add_long_table(section.blocks, spell_table(history));
  add_long_table(section.blocks, standing_table(history));
  return section;
}

Section trend_section(const History& history) {
  Blocks blocks;
  for (const DeviceHistory& device : history.devices) {
    if (!has_trend(device)) continue;
    blocks.emplace_back(Text{name_of_device(history, device), "", "h3"});
    const auto rows = each(device.rows, [](const auto& named) { return &named.second; });
    for (const auto& pass : group_by(rows, [](const RowHistory& row) { return row.works[0].pass; })) {
      const auto moved =
          std::ranges::count_if(pass, [](const RowHistory* row) { return !row->moves.empty(); });
      const std::string title = fmt::format("{}: {}{}", pass[0]->works[0].pass, counted(pass.size(), "row"),
                                            moved > 0 ? fmt::format(", {} changed", moved) : "");
      const auto chart = [&](const RowHistory* row) { return Block(row_chart(device, *row)); };
      blocks.emplace_back(Fold{title, {Box{"charts", each(pass, chart)}}});
    }
  }
  return {"Trend",
          "Every row's time in each run, with its level as a band. The time axes do not start at zero.",
          blocks};
}

Section runs_section(const History& history) {
  const auto table_of = [&](std::size_t most_of_a_device) {
    Table table{"Runs, latest first", columns({"verdict", "device", "revision", "driver", "rainbench",
                                               "shaders", "date", "outcome"})};
    for (const DeviceHistory& device : history.devices) {
      const std::size_t earlier = device.runs.size() - std::min(device.runs.size(), most_of_a_device);
      if (earlier > 0) table.notes = {"The page has the earlier ones."};
      for (std::size_t run = device.runs.size(); run-- > earlier;) {
        const Context& context = device.runs[run].context;
        const Verdict& verdict = device.runs[run].verdict;
        const Tone tone = verdict.passed() ? Tone::good : Tone::bad;
        table.add_row(Cell(verdict_word(verdict), verdict.only_compiled ? Tone::plain : tone),
                      history.devices.size() > 1 ? run_title(context) : "",
                      context.revision.empty() ? "" : name_of_run(device, run), driver_label(context.device),
                      context.commit, shaders_label(context), context.date, verdict.reason);
      }
    }
    return without_empty_columns(table);
  };
  constexpr std::size_t most_in_text = 5;
  return {"Runs",
          "",
          {Listing{table_of(most_in_text), text_only}, folded_if_long(table_of(SIZE_MAX), page_only)}};
}

}  // namespace rainbench::reports
