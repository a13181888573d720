#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/errors.h"
#include "cli/flags/command_line.h"

int main(int argc, char** argv) {
  using namespace rainbench::cli;
  return run_program([&] {
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(commands, {argv + 1, argv + argc});
    if (invocation.command != nullptr) return invocation.command->run(invocation.arguments);
    print_result(invocation.answer);
    return Exit::passed;
  });
}
