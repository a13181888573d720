#include "reports/render/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "reports/results/escape.h"
#include "reports/results/groups.h"
#include "reports/results/units.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using TextGrid = std::vector<std::vector<std::string>>;

TimeUnit time_unit_of(const Table& table) {
  TimeUnit unit;
  for (const std::vector<Cell>& row : table.rows) {
    for (const Cell& cell : row) unit.fit(cell.time.value_or(0));
  }
  return unit;
}

// The titles and then the rows, all of one length.
TextGrid escaped_grid(const Table& table, std::string (*escape)(std::string_view)) {
  const TimeUnit unit = time_unit_of(table);
  TextGrid grid(1);
  for (const Column& column : table.columns) grid[0].push_back(escape(column.title));
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string>& line = grid.emplace_back();
    for (const Cell& cell : row) line.push_back(escape(cell.text_in(unit)));
    line.resize(table.columns.size());
  }
  return grid;
}

std::size_t code_points(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string html_cell(std::string_view tag, const Column& column, const Cell& cell) {
  constexpr std::array tones{"", " good", " warning", " bad", " muted"};
  constexpr std::size_t longest_unwrapped = 28;
  const bool wraps = cell.text.size() > longest_unwrapped && cell.text.find(' ') != std::string::npos;
  return fmt::format(R"(<{0} class="{1}{2}{3}">{4}</{0}>)", tag,
                     column.align == Align::right ? "right" : "left", wraps ? " prose" : "",
                     cell.text.empty() ? "" : tones.at(static_cast<std::size_t>(cell.tone)),
                     escape_markup(cell.text));
}

}  // namespace

std::string Cell::text_in(const TimeUnit& unit) const {
  if (!time) return text;
  const std::string alone = format_time(*time);
  return std::string(text).replace(text.find(alone), alone.size(), unit(*time));
}

Cell time_cell(double microseconds) {
  Cell cell(format_time(microseconds));
  cell.time = microseconds;
  return cell;
}

std::vector<Column> columns(const std::vector<std::string>& words, const std::vector<std::string>& figures,
                            const std::vector<std::string>& last_words) {
  std::vector<Column> all;
  for (const auto* titles : {&words, &figures, &last_words}) {
    for (const std::string& title : *titles)
      all.push_back({title, titles == &figures ? Align::right : Align::left});
  }
  return all;
}

Table at_most(std::size_t rows, Table table, const std::string& where) {
  if (table.rows.size() <= rows) return table;
  table.note("And {} more{}.", table.rows.size() - rows, where);
  table.rows.resize(rows);
  return table;
}

Table without_empty_columns(Table table) {
  if (table.rows.empty()) return table;
  for (auto& row : table.rows) row.resize(table.columns.size());
  for (auto i = std::ssize(table.columns); i-- > 0;) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[i].text.empty(); })) continue;
    table.columns.erase(table.columns.begin() + i);
    for (auto& row : table.rows) row.erase(row.begin() + i);
  }
  return table;
}

std::vector<std::string> broken_into_lines(std::string text, std::size_t width) {
  std::vector<std::string> lines;
  for (std::size_t end = width; text.size() > width && end > 0; --end) {
    if (text[end] != ' ' || std::string_view(",.;:").find(text[end - 1]) == std::string_view::npos) continue;
    lines.push_back(text.substr(0, end));
    text.erase(0, std::exchange(end, width + 1) + 1);
  }
  lines.push_back(text);
  return lines;
}

std::string to_console(const Table& table, std::size_t width) {
  std::string text = table.title.empty() ? "" : printable_line(table.title) + '\n';
  const TextGrid grid = table.rows.empty() ? TextGrid() : escaped_grid(table, printable_line);
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], code_points(line[i]));
  }
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - code_points(line[i]), ' ');
      const bool is_words = table.columns[i].align == Align::left;
      if (is_words && i > 0 && i + 1 == line.size() && !line[i].empty() &&
          code_points(text.substr(text.rfind('\n') + 1) + line[i]) + 2 > width) {
        text.erase(text.find_last_not_of(' ') + 1);
        for (const std::string& part : broken_into_lines(line[i], width - 4)) text += "\n    " + part;
      } else {
        text += "  " + (is_words ? line[i] + padding : padding + line[i]);
      }
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  for (const std::string& note : table.notes) text += fmt::format("  {}\n", printable_line(note));
  return text;
}

std::string to_markdown(const Table& table) {
  std::string text = table.title.empty() ? "" : fmt::format("### {}\n\n", escape_markdown(table.title));
  if (!table.rows.empty()) {
    TextGrid grid = escaped_grid(table, escape_markdown);
    const auto rule = [](const Column& column) {
      return std::string(column.align == Align::right ? "--:" : "---");
    };
    grid.insert(grid.begin() + 1, each(table.columns, rule));
    for (const auto& line : grid) text += fmt::format("| {} |\n", join(line, " | "));
    text += '\n';
  }
  for (const std::string& note : table.notes) text += fmt::format("- {}\n", escape_markdown(note));
  return table.notes.empty() ? text : text + '\n';
}

std::string to_csv(const Table& table) {
  std::string text;
  for (const auto& line : escaped_grid(table, escape_csv)) text += join(line, ",") + '\n';
  return text;
}

std::string to_html(const Table& table) {
  std::string notes;
  for (const std::string& note : table.notes) notes += "<p class=\"note\">" + escape_markup(note) + "</p>\n";
  if (table.rows.empty()) return notes;
  const TimeUnit unit = time_unit_of(table);
  std::string html = R"(<div class="scroll" tabindex="0"><table><thead><tr>)";
  for (const Column& column : table.columns) html += html_cell("th", column, column.title);
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      html += html_cell("td", table.columns[i],
                        i < row.size() ? Cell(row[i].text_in(unit), row[i].tone) : Cell());
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n" + notes;
}

}  // namespace rainbench::reports
