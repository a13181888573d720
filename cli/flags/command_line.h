#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace rainbench::cli {

struct Invocation {
  const Command* command = nullptr;  // null after --help or --version
  Arguments arguments;
  std::string answer;  // to either of those

  // Runs the command, or prints the answer.
  [[nodiscard]] Exit run() const;
};

// `words` follow the command's name. Throws InputError.
Invocation parse_flags(const Command& command, const std::vector<std::string>& words);
// `words` follow the program's name. Throws InputError.
Invocation parse_command_line(const std::vector<Command>& commands, const std::vector<std::string>& words);

}  // namespace rainbench::cli
