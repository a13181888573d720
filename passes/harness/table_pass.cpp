#include "passes/harness/table_pass.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace rainbench {
namespace {

std::vector<std::string> csv_cells(std::string_view line, char separator) {
  std::string bare(line);
  std::erase(bare, '"');
  // Where commas do not separate, they are decimal marks.
  if (separator != ',') std::ranges::replace(bare, ',', '.');
  return split(bare, separator);
}

std::vector<std::size_t> places_in_header(const std::vector<std::string>& header,
                                          const std::vector<std::string>& columns) {
  return mapped(columns, [&](const std::string& column) -> std::size_t {
    if (const auto found = std::ranges::find(header, column); found != header.end())
      return found - header.begin();
    throw InputError(
        fmt::format("the header has no column '{}'; it must name {}", column, join(columns, ",")));
  });
}

double number_in(const std::vector<std::string>& cells, std::size_t place, const std::string& column) {
  if (place >= cells.size()) throw InputError(fmt::format("there is no value for '{}'", column));
  if (const std::optional<double> number = read_number(cells[place])) return *number;
  throw InputError(fmt::format("{} '{}' is not a number", column, cells[place]));
}

}  // namespace

void read_csv_numbers(const std::string& text, const std::vector<std::string>& columns,
                      const std::function<void(std::span<const double> numbers)>& take) {
  std::vector<std::size_t> places;
  std::vector<double> numbers(columns.size());
  char separator = ',';
  std::size_t line_number = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    ++line_number;
    if (line.find_first_not_of(",; \t") == std::string_view::npos) continue;
    try {
      if (places.empty()) {
        // Spreadsheets in many countries save with semicolons or tabs.
        if (const std::size_t at = line.find_first_of(",;\t"); at != std::string_view::npos)
          separator = line[at];
        places = places_in_header(csv_cells(to_lower(line), separator), columns);
        continue;
      }
      const std::vector<std::string> cells = csv_cells(line, separator);
      for (std::size_t i = 0; i < columns.size(); ++i) numbers[i] = number_in(cells, places[i], columns[i]);
      take(numbers);
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {}: {}", line_number, error.what()));
    }
  }
}

}  // namespace rainbench
