#include "cli/flags/command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/console.h"
#include "cli/flags/own_passes.h"
#include "cli/version.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "rainbench: what real-time rain costs on this GPU, and whether it is computed correctly.\n\n"
      "Usage: rainbench COMMAND [OPTIONS]\n\nCommands:\n";
  std::string examples;
  for (const Command& command : commands) {
    if (command.summary.empty()) continue;
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
    if (!command.examples.empty()) examples += fmt::format("  {}\n", command.examples.front());
  }
  return text + "\nExamples:\n" + examples +
         "\n'rainbench COMMAND --help' lists a command's flags; 'rainbench --version' names this build.\n"
         "Exit status: 0 passed, 1 a verdict failed, 2 bad usage or input, 3 no usable Vulkan device.\n";
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> shown;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    if (!command.summary.empty()) shown.push_back(command.name);
  }
  throw_unknown("command", name, shown);
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const FlagGroup& group : command.groups)
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  return flags;
}

bool is_switch(const Flag& flag) { return flag.name.starts_with('-') && flag.value.empty(); }

void declare(CLI::App& app, const std::string& title, const Flag& flag) {
  if (is_switch(flag)) {
    app.add_flag(flag.name)->description(flag.help)->disable_flag_override()->group(title);
    return;
  }
  CLI::Option* option =
      app.add_option(flag.name)->description(flag.help)->group(title)->required(flag.required);
  const bool positional = !flag.name.starts_with('-');
  if (flag.repeats) option->take_all();
  if (flag.repeats && positional) option->expected(1, -1)->allow_extra_args();
  if (!positional) option->option_text(flag.value + (flag.required ? " (required)" : ""));
}

// Comes before the parser's own errors: "--output is required" would hide that --ouptut is a slip.
void refuse_unknown_flags(const std::vector<Flag>& flags, const std::vector<std::string>& words) {
  std::vector<std::string> names{"--help"};
  for (const Flag& flag : flags) {
    if (flag.name.starts_with('-')) names.push_back(flag.name);
  }
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string name = words[i].substr(0, words[i].find('='));
    if (!name.starts_with("--") || name == "--help") continue;
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) throw_unknown("flag", name, names);
    if (is_switch(*flag)) continue;
    const bool value_follows = name == words[i];
    if (value_follows) ++i;
    if (value_follows ? i == words.size() || words[i].starts_with("--") : words[i] == name + '=') {
      throw InputError(fmt::format("{} needs a value: {}", name, flag->value));
    }
  }
}

}  // namespace

Exit Invocation::run() const {
  if (command == nullptr) {
    print_result(answer);
    return Exit::passed;
  }
  use_own_passes(arguments, command->bar_serves);
  return command->run(arguments);
}

Invocation parse_flags(const Command& command, const std::vector<std::string>& words) {
  const std::vector<Flag> flags = flags_of(command);
  refuse_unknown_flags(flags, words);

  CLI::App app(command.summary,
               command.name.starts_with("rainbench") ? command.name : "rainbench " + command.name);
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) declare(app, group.title, flag);
  }
  app.footer("Examples:\n  " + join(command.examples, "\n  "));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.answer = app.help()};
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see '{} --help')", error.what(), app.get_name()));
  }

  Arguments::Values values;
  for (const Flag& flag : flags) {
    const std::vector<std::string>& given = app.get_option(flag.name)->results();
    if (given.empty()) continue;
    if (given.size() > 1 && !flag.repeats && !is_switch(flag)) {
      throw InputError(fmt::format("{} is given {} times, and takes one value", flag.name, given.size()));
    }
    values[flag.name] = is_switch(flag) ? std::vector<std::string>() : given;
  }
  return {.command = &command, .arguments = Arguments(std::move(values))};
}

Invocation parse_command_line(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("no command given\n\n" + overview(commands));
  const std::string& first = words.front();
  if (first == "--version" || first == "version") return {.answer = version_line() + '\n'};
  if (first == "--help" || first == "-h" || first == "help") {
    if (words.size() == 1) return {.answer = overview(commands)};
    return parse_flags(find_command(commands, words[1]), {"--help"});
  }
  if (first.starts_with('-')) {
    throw InputError(fmt::format("the command comes first, before '{}' (see 'rainbench --help')", first));
  }
  return parse_flags(find_command(commands, first), {words.begin() + 1, words.end()});
}

}  // namespace rainbench::cli
