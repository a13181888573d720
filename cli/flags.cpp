#include "cli/flags.h"

#include <fmt/core.h>

#include "runner/output/console.h"
#include "support/text.h"

namespace rainbench::cli {

Exit run_command(const Command& command, const Words& words) {
  Flags flags(command, words);
  try {
    return command.run(flags);
  } catch (const CLI::CallForHelp&) {
    print_result(flags.help());
    return Exit::passed;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see '{} --help')", error.what(), flags.get_name()));
  }
}

Flags::Flags(const Command& command, Words words)
    : App(command.summary,
          command.name.starts_with("rainbench") ? command.name : "rainbench " + command.name),
      words_(std::move(words)) {
  footer("Examples:\n  " + join(command.examples, "\n  "));
}

void Flags::heading(const std::string& title, Words* kept) {
  option_defaults()->group(title);
  kept_ = kept;
}

CLI::Option* Flags::described(CLI::Option* option, const Flag& flag) {
  option->description(flag.help)->type_name("")->option_text(option->get_items_expected() == 0 ? " "
                                                                                               : flag.value);
  if (kept_ == nullptr) return option;
  return option->each([kept = kept_, flag](const std::string& given) {
    extend(*kept, flag.value.empty() ? Words{flag.name} : Words{flag.name, given});
  });
}

CLI::Option* Flags::repeated(const Flag& flag, const Take& take) {
  CLI::Option* option = described(add_option(flag.name), flag)->take_all()->each(take);
  return option->get_positional() ? option->expected(1, -1)->allow_extra_args() : option;
}

CLI::Option* Flags::toggle(const std::string& name, const std::string& help, bool& target) {
  return described(add_flag(name, target)->disable_flag_override(), {name, "", help});
}

// CLI11 knows no 2^16, takes 010 for 8, and lets NaN through any range.
CLI::Option* Flags::numeric(CLI::Option* option) {
  return option->transform([name = option->get_name()](const std::string& given) {
    return fmt::format("{}", parse_number(given, name));
  });
}

// Comes before the parser's own errors: "--output is required" would hide that --ouptut is a slip.
void Flags::refuse_unknown_flags() {
  Words names;
  for (const CLI::Option* option : get_options()) {
    if (option->nonpositional()) names.push_back(option->get_name());
  }
  for (std::size_t i = 0; i < words_.size() && words_[i] != "--"; ++i) {
    const std::string name = words_[i].substr(0, words_[i].find('='));
    if (!name.starts_with("--")) continue;
    const CLI::Option* option = get_option_no_throw(name);
    if (option == nullptr) throw_unknown("flag", name, names);
    if (option->get_items_expected() == 0) continue;
    const bool value_follows = name == words_[i];
    if (value_follows) ++i;
    if (value_follows ? i == words_.size() || words_[i].starts_with("--") : words_[i] == name + '=')
      throw InputError(fmt::format("{} needs a value: {}", name, option->get_option_text()));
  }
}

void Flags::parse() {
  refuse_unknown_flags();
  for (CLI::Option* option : get_options()) {
    if (option->get_required() && option->nonpositional())
      option->option_text(option->get_option_text() + " (required)");
  }
  App::parse(Words(words_.rbegin(), words_.rend()));
}

}  // namespace rainbench::cli
