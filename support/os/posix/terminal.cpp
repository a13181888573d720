#include "support/os/terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace rainbench::os {

void prepare_standard_streams() {
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The lowest free number is this one.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

bool reader_has_left() { return errno == EPIPE; }

bool progress_goes_to_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && kind != nullptr && std::string_view(kind) != "dumb";
}

std::string shell_word(const std::string& word) {
  const auto harmless = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./,:=+@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, harmless)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string shell_variable(const std::string& name, const std::string& value) {
  return name + '=' + shell_word(value) + ' ';
}

}  // namespace rainbench::os
