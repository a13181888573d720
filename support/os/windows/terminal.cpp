#include "support/os/terminal.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "support/os/windows/win32.h"

namespace rainbench::os {

void prepare_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);  // into a pipe or file, it would be held back
  // The console outlives us.
  static const UINT earlier_page = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) std::atexit([] { SetConsoleOutputCP(earlier_page); });
}

bool reader_has_left() { return errno == EPIPE || _doserrno == ERROR_NO_DATA; }

bool progress_goes_to_terminal() {
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

// By the rules with which a program splits its command line. Within the quotes, cmd.exe leaves ^ and | alone.
std::string shell_word(const std::string& word) {
  const auto harmless = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_./\\:=+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, harmless)) return word;
  std::string quoted = "\"";
  std::size_t backslashes = 0;  // which are escapes only before a quote
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    quoted += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::string shell_variable(const std::string& name, const std::string& value) {
  return "set \"" + name + '=' + value + "\" && ";
}

}  // namespace rainbench::os
