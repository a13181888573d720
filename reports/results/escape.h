#pragma once

#include <string>
#include <string_view>

// Text from users and drivers stays text in every format.
namespace rainbench::reports {

// Valid UTF-8 on one line, without control characters.
std::string printable_line(std::string_view text);

// For HTML and XML, in content and in quoted attributes. Keeps line breaks.
std::string escape_markup(std::string_view text);

std::string escape_markdown(std::string_view text);

// One field. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string escape_csv(std::string_view text);

}  // namespace rainbench::reports
