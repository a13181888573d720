#include "reports/tables/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "reports/results/escape.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using TextGrid = std::vector<std::vector<std::string>>;

// The titles and then the rows, all of one length.
TextGrid escaped_grid(const Table& table, std::string (*escape)(std::string_view)) {
  TextGrid grid(1);
  for (const Column& column : table.columns) grid[0].push_back(escape(column.title));
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string>& line = grid.emplace_back();
    for (const Cell& cell : row) line.push_back(escape(cell.text));
    line.resize(table.columns.size());
  }
  return grid;
}

std::size_t code_points(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string console_grid(const Table& table) {
  const TextGrid grid = escaped_grid(table, printable_line);
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], code_points(line[i]));
  }
  std::string text;
  for (const auto& line : grid) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - code_points(line[i]), ' ');
      text += "  " + (table.columns[i].align == Align::right ? padding + line[i] : line[i] + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string markdown_grid(const Table& table) {
  TextGrid grid = escaped_grid(table, escape_markdown);
  std::vector<std::string>& rule = *grid.emplace(grid.begin() + 1);
  for (const Column& column : table.columns) rule.emplace_back(column.align == Align::right ? "--:" : "---");
  std::string text;
  for (const auto& line : grid) text += fmt::format("| {} |\n", join(line, " | "));
  return text + '\n';
}

std::string html_cell(std::string_view tag, const Column& column, const Cell& cell) {
  constexpr std::array tones{"", " good", " warning", " bad", " muted"};
  constexpr std::size_t longest_unwrapped = 28;
  const bool wraps = cell.text.size() > longest_unwrapped && cell.text.find(' ') != std::string::npos;
  return fmt::format(R"(<{0} class="{1}{2}{3}">{4}</{0}>)", tag,
                     column.align == Align::right ? "right" : "left", wraps ? " prose" : "",
                     tones.at(static_cast<std::size_t>(cell.tone)), escape_markup(cell.text));
}

std::string html_grid(const Table& table) {
  std::string html = R"(<div class="scroll" tabindex="0"><table><thead><tr>)";
  for (const Column& column : table.columns) html += html_cell("th", column, column.title);
  html += "</tr></thead><tbody>\n";
  for (const std::vector<Cell>& row : table.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      html += html_cell("td", table.columns[i], i < row.size() ? row[i] : Cell());
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

}  // namespace

Table without_empty_columns(const Table& table) {
  Table kept{table.title, {}, std::vector<std::vector<Cell>>(table.rows.size()), table.notes};
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_filled = [&](const std::vector<Cell>& row) {
      return i < row.size() && !row[i].text.empty();
    };
    if (std::ranges::none_of(table.rows, is_filled)) continue;
    kept.columns.push_back(table.columns[i]);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      kept.rows[row].push_back(is_filled(table.rows[row]) ? table.rows[row][i] : Cell());
    }
  }
  return kept;
}

std::string to_console(const Table& table) {
  std::string text = table.title.empty() ? "" : printable_line(table.title) + '\n';
  if (!table.rows.empty()) text += console_grid(table);
  for (const std::string& note : table.notes) text += fmt::format("  {}\n", printable_line(note));
  return text;
}

std::string to_markdown(const Table& table) {
  std::string text = table.title.empty() ? "" : fmt::format("### {}\n\n", escape_markdown(table.title));
  if (!table.rows.empty()) text += markdown_grid(table);
  for (const std::string& note : table.notes) text += fmt::format("- {}\n", escape_markdown(note));
  return table.notes.empty() ? text : text + '\n';
}

std::string to_folded_markdown(Table table) {
  if (table.rows.empty()) return {};
  const std::string title = escape_markup(printable_line(std::exchange(table.title, {})));
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", title, to_markdown(table));
}

std::string to_csv(const Table& table) {
  std::string text;
  for (const auto& line : escaped_grid(table, escape_csv)) text += join(line, ",") + '\n';
  return text;
}

std::string to_html(const Table& table) {
  std::string html = table.title.empty() ? "" : fmt::format("<h3>{}</h3>\n", escape_markup(table.title));
  if (!table.rows.empty()) html += html_grid(table);
  for (const std::string& note : table.notes)
    html += fmt::format("<p class=\"note\">{}</p>\n", escape_markup(note));
  return html;
}

}  // namespace rainbench::reports
