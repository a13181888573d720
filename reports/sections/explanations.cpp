#include <fmt/core.h>

#include <algorithm>

#include "reports/sections/sections.h"
#include "support/text.h"

// What `bench --explain` found.
namespace rainbench::reports {
namespace {

std::string figure_in(const TimeUnit& unit, const std::optional<double>& time) {
  return time ? format_number(*time / unit.microseconds()) : "";
}

std::string sentence_on(const Stage& stage, const TimeUnit& unit) {
  const Explanation& found = *stage.explanation;
  const auto sentence = [&](const char* condition, const std::optional<double>& time) {
    const std::string whole = unit(found.whole.value_or(0));
    return fmt::format("{}{}; {} it would take {}", stage.bound_by == "mixed" ? "" : "bound by ",
                       *stage.bound_by, condition,
                       time < found.whole ? figure_in(unit, time) + " of its " + whole : "all its " + whole);
  };
  if (!stage.bound_by)
    return "not explained, since " +
           (found.obstacle.empty() ? "the kept reads decide its work" : found.obstacle);
  if (stage.bound_by == "launch") return sentence("with no work", found.launch);
  if (stage.bound_by == "arithmetic") return sentence("with no reads", found.no_reads);
  const std::string text = sentence("with free memory", found.free_memory);
  return stage.bound_by == "sampling" ? text + ", and with no reads " + figure_in(unit, found.no_reads)
                                      : text;
}

Table explanation_table(const BenchmarkRow& row) {
  const TimeUnit unit{row.time};
  Table table{
      fmt::format("What binds {}, in {}", row.name, unit.name()),
      columns({"stage"}, {"whole", "no stores", "free memory", "no reads", "launch"}, {"kept reads"})};
  for (const Stage& stage : row.stages) {
    if (!stage.explanation) continue;
    const Explanation& found = *stage.explanation;
    table.add_row(stage.name);
    for (const auto& time : {found.whole, found.no_stores, found.free_memory, found.no_reads, found.launch})
      table.extend_row(figure_in(unit, time));
    table.extend_row(Cell(join(std::vector(found.kept.begin(), found.kept.end()), ", "), Tone::muted));
    table.note("{}: {}.", stage.name, sentence_on(stage, unit));
  }
  return without_empty_columns(table);
}

Table rate_table(const Results& results) {
  Table table{"This device's peak rates", columns({"row"}, {"rate"}, {"unit"})};
  for (const BenchmarkRow* row : timed_rows(results)) {
    if (row->role != Role::ceiling || has_wrong_output(*row)) continue;
    const auto billions = [&](std::uint64_t count) {
      return format_number(static_cast<double>(count) / row->time / 1e3);
    };
    if (row->items == 1) {
      table.add_row(row->pass, format_number(row->time), "µs each");
    } else if (row->cache == "cold") {
      table.add_row(row->pass, billions(row->bytes_read + row->bytes_written), "GB/s");
    } else {
      table.add_row(row->pass, billions(row->items), fmt::format("billion {}/s", row->item_name));
    }
  }
  return table;
}

}  // namespace

Section explanations_section(const Results& results) {
  Section section{"Why it takes that long",
                  "Each stage is timed again, and each column takes one more cost away. Reads that decide "
                  "its work are kept."};
  for (const BenchmarkRow* row : timed_rows(results)) {
    if (const Table table = explanation_table(*row); !table.rows.empty())
      section.blocks.push_back(card(table));
  }
  if (const Table rates = rate_table(results); !section.blocks.empty() && !rates.rows.empty())
    section.blocks.insert(section.blocks.begin(), card(rates));
  return section;
}

}  // namespace rainbench::reports
