#include "cli/commands/commands.h"
#include "cli/errors.h"
#include "cli/flags/command_line.h"

int main(int argc, char** argv) {
  using namespace rainbench::cli;
  return run_program([&] {
    const std::vector<Command> commands = all_commands();
    return parse_command_line(commands, {argv + 1, argv + argc}).run();
  });
}
