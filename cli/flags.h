#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "runner/output/errors.h"
#include "support/lists.h"

namespace rainbench::cli {

class Flags;

struct Command {
  std::string name;
  std::string summary;  // empty hides the command from --help
  Words examples;       // whole command lines
  // Declares the flags, parses them, and does the work. main() turns what it throws into an exit status.
  std::function<Exit(Flags&)> run;
};

// `words` follow the command's name. They may only ask for its help.
Exit run_command(const Command& command, const Words& words);

struct Flag {
  std::string name;   // "--size", or "PASS" for an argument given by position
  std::string value;  // what --help calls its value; empty for a switch or a positional argument
  std::string help;
};

// A command's flags. CLI11 checks their counts, ranges and choices, and what each needs or excludes.
class Flags : public CLI::App {
 public:
  using Take = std::function<void(const std::string&)>;  // may throw InputError

  Flags(const Command& command, Words words);

  // For the flags that follow. Those that the user gives are also added to `kept`, as words.
  void heading(const std::string& title, Words* kept = nullptr);

  CLI::Option* once(const Flag& flag, const Take& take) {
    return described(add_option_function(flag.name, take), flag);
  }
  CLI::Option* repeated(const Flag& flag, const Take& take);
  CLI::Option* toggle(const std::string& name, const std::string& help, bool& target);

  // CLI11's own conversion would take an empty text for an absent one.
  CLI::Option* text(const Flag& flag, auto& target) {
    return once(flag, [&target](const std::string& given) { target = given; });
  }
  CLI::Option* texts(const Flag& flag, auto& target) {
    return repeated(flag, [&target](const std::string& given) { target.emplace_back(given); });
  }
  CLI::Option* parsed(const Flag& flag, auto& target, auto convert) {
    return once(
        flag, [&target, convert = std::move(convert)](const std::string& given) { target = convert(given); });
  }
  template <class Number = double>
  CLI::Option* number(const Flag& flag, auto& target, std::type_identity_t<Number> min, decltype(min) max) {
    CLI::Option* option = add_option_function<Number>(flag.name, [&target](Number given) { target = given; });
    return numeric(described(option, flag))->check(CLI::TypeValidator<Number>())->check(CLI::Range(min, max));
  }
  // `names` are in the order of the values of `Enum`.
  template <class Enum>
  CLI::Option* choice(const Flag& flag, auto& target, const Words& names) {
    const auto named = [names](const std::string& given) {
      return static_cast<Enum>(std::ranges::find(names, given) - names.begin());
    };
    return parsed(flag, target, named)->check(CLI::IsMember(names));
  }

  // Throws CLI::ParseError, which run_command() expects, or InputError.
  void parse();

 private:
  CLI::Option* described(CLI::Option* option, const Flag& flag);
  static CLI::Option* numeric(CLI::Option* option);
  void refuse_unknown_flags();

  Words words_;
  Words* kept_ = nullptr;
};

}  // namespace rainbench::cli
