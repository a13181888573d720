#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rainbench {

// To standard output, as it is. Throws InputError if that cannot be written.
void print_result(std::string_view text);

// One line each, to standard error. A warning is given once, however many children raise it.
void print_progress(std::string_view line);
void print_step(std::string_view line);  // progress that, on a terminal, the next line replaces
void print_note(const std::string& line);
void print_warning(const std::string& line);
void print_error(std::string_view line);

// The words as one command for this system's shell, quoted where they need it.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace rainbench
