#pragma once

#include <string>
#include <utility>
#include <vector>

// One table model for every output. Cells hold plain text, which each renderer escapes.
namespace rainbench::reports {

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
  Tone tone = Tone::plain;  // only HTML shows it, so the text must say as much
};

struct Table {
  std::string title;  // may be empty
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  // a short row ends in empty cells
  std::vector<std::string> notes;       // lines below the table
};

Table without_empty_columns(const Table& table);

// A table without rows shows only its title and notes. CSV has neither of those.
std::string to_console(const Table& table);
std::string to_markdown(const Table& table);
std::string to_folded_markdown(Table table);  // under its title, which opens it; nothing without rows
std::string to_csv(const Table& table);
std::string to_html(const Table& table);

}  // namespace rainbench::reports
