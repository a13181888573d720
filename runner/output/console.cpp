#include "runner/output/console.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ranges>
#include <set>

#include "reports/results/escape.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/os/terminal.h"
#include "support/text.h"

namespace rainbench {
namespace {

void erase_step() {
  if (os::progress_goes_to_terminal()) std::fputs("\r\x1b[K", stderr);
}

// Text from files and drivers must not steer the terminal.
std::string printable_lines(std::string_view text) {
  std::string lines;
  for (const auto line : std::views::split(text, '\n'))
    lines += reports::printable_line(std::string_view(line.begin(), line.end())) + '\n';
  return lines;
}

}  // namespace

void print_result(std::string_view text) {
  erase_step();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  // A reader that has left, as `head` does, wants no more. The exit status still gives the verdict.
  if (!os::reader_has_left())
    throw InputError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

void print_progress(std::string_view line) {
  erase_step();
  std::fputs(line.empty() ? "\n" : printable_lines(line).c_str(), stderr);
}

void print_step(std::string_view line) {
  if (!os::progress_goes_to_terminal()) {
    print_progress(line);
    return;
  }
  erase_step();
  // With wrapping off, since only the last row of a wrapped line could be erased.
  std::fputs(fmt::format("\x1b[?7l{}\x1b[?7h", reports::printable_line(line)).c_str(), stderr);
}

void print_note(const std::string& line) { print_progress("note: " + line); }

void print_warning(const std::string& line) {
  static std::set<std::string> given;
  if (given.insert(line).second) print_progress("warning: " + line);
}

void print_error(std::string_view line) { print_progress(fmt::format("rainbench: {}", line)); }

std::string shell_command(const std::vector<std::string>& words) {
  return join(mapped(words, os::shell_word), " ");
}

}  // namespace rainbench
