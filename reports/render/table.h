#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// One table model for every output. Cells hold plain text, which each renderer escapes.
namespace rainbench::reports {

class TimeUnit;

enum class Align { left, right };
enum class Tone { plain, good, warning, bad, muted };

struct Column {
  std::string title;
  Align align = Align::left;
};

struct Cell {
  Cell() = default;
  Cell(std::string content, Tone shade = Tone::plain) : text(std::move(content)), tone(shade) {}
  Cell(const char* content, Tone shade = Tone::plain) : text(content), tone(shade) {}

  std::string text;
  Tone tone = Tone::plain;     // only HTML shows it, so the text must say as much
  std::optional<double> time;  // that the text holds, which is then shown in the unit of its table or card

  [[nodiscard]] std::string text_in(const TimeUnit& unit) const;
};

Cell time_cell(double microseconds);

struct Table {
  std::string title;  // may be empty
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  // a short row ends in empty cells
  std::vector<std::string> notes;       // lines below the table

  void add_row(const auto&... cells) { rows.push_back({Cell(cells)...}); }
  void extend_row(const auto&... cells) { (rows.back().emplace_back(cells), ...); }
  template <typename... Values>
  void note(fmt::format_string<Values...> format, Values&&... values) {
    notes.push_back(fmt::format(format, std::forward<Values>(values)...));
  }
};

// Words stand to the left and figures to the right.
std::vector<Column> columns(const std::vector<std::string>& words,
                            const std::vector<std::string>& figures = {},
                            const std::vector<std::string>& last_words = {});

Table without_empty_columns(Table table);

// The first rows, and a note that counts the others and ends with `where`.
Table at_most(std::size_t rows, Table table, const std::string& where = "");

// Only after punctuation, so a line without any stays too long.
std::vector<std::string> broken_into_lines(std::string text, std::size_t width);

// A table without rows shows only its title and notes. CSV has neither of those.
// In the console, last words that would end beyond `width` get lines of their own.
std::string to_console(const Table& table, std::size_t width = SIZE_MAX);
std::string to_markdown(const Table& table);
std::string to_csv(const Table& table);
std::string to_html(const Table& table);  // without its title

}  // namespace rainbench::reports
