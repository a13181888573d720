#include <exception>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/errors.h"
#include "cli/flags/command_line.h"
#include "support/os/signals.h"

int main(int argc, char** argv) {
  using namespace rainbench;
  os::survive_broken_output();
  try {
    const std::vector<cli::Command> commands = cli::all_commands();
    const cli::Invocation invocation = cli::parse_command_line(commands, {argv + 1, argv + argc});
    if (invocation.command != nullptr) return static_cast<int>(invocation.command->run(invocation.arguments));
    cli::print_result(invocation.answer);
    return 0;
  } catch (const os::Interrupted& interrupted) {
    cli::print_error(interrupted.what());
    interrupted.end_process();
  } catch (const std::exception& error) {
    const cli::Failure failure = cli::classify(error);
    cli::print_error(failure.what());
    return static_cast<int>(failure.exit());
  }
}
