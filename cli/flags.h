#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runner/errors.h"
#include "support/text.h"

namespace rainbench::cli {

class Flags;

struct Command {
  std::string name;
  std::string summary;                // empty hides the command from --help
  std::vector<std::string> examples;  // whole command lines
  // Declares the flags, parses them, and does the work. main() turns what it throws into an exit status.
  std::function<Exit(Flags&)> run;
};

// `words` follow the command's name. They may only ask for its help.
Exit run_command(const Command& command, const std::vector<std::string>& words);

struct Flag {
  std::string name;   // "--size", or "PASS" for an argument given by position
  std::string value;  // what --help calls its value; empty for a switch or a positional argument
  std::string help;
};

// A command's flags, each with the place of its value. CLI11 stays behind this class, since it is slow to
// compile.
class Flags {
 public:
  using Names = std::vector<std::string>;

  Flags(const Command& command, Names words);
  ~Flags();

  // For the flags that follow. Those that the user gives are also added to `kept`, as words.
  void heading(const std::string& title, Names* kept = nullptr);

  // `take` gets each value, and may throw InputError.
  Flags& add(const Flag& flag, std::function<void(const std::string&)> take);

  Flags& toggle(const std::string& name, const std::string& help, bool& target) {
    return add({name, "", help}, [&target](const std::string&) { target = true; });
  }
  Flags& text(const Flag& flag, auto& target) {
    return add(flag, [&target](const std::string& given) { target = given; });
  }
  Flags& texts(const Flag& flag, auto& target) {
    return add(flag, [&target](const std::string& given) { target.emplace_back(given); }).repeats();
  }
  Flags& parsed(const Flag& flag, auto& target, auto convert) {
    return add(
        flag, [&target, convert = std::move(convert)](const std::string& given) { target = convert(given); });
  }
  Flags& number(const Flag& flag, auto& target, double min, double max) {
    return parsed(flag, target, [](const std::string& given) { return parse_number(given, ""); })
        .within(min, max, false);
  }
  Flags& whole(const Flag& flag, auto& target, std::uint32_t min, std::uint32_t max) {
    return parsed(flag, target,
                  [](const std::string& given) { return parse_whole(given, "", 0, UINT32_MAX); })
        .within(min, max, true);
  }
  // `names` are in the order of the values of `Enum`.
  template <class Enum>
  Flags& choice(const Flag& flag, auto& target, const Names& names) {
    const auto named = [names](const std::string& given) {
      return static_cast<Enum>(std::find(names.begin(), names.end(), given) - names.begin());
    };
    return parsed(flag, target, named).one_of(names);
  }

  // These qualify the latest flag.
  Flags& repeats();
  Flags& required();
  Flags& needs(const std::string& other);
  Flags& excludes(const Names& others);

  // For what depends on several flags: it runs once all have their values.
  void finally(std::function<void()> step);

  // Throws InputError. After --help it leaves the command, for run_command().
  void parse();

 private:
  Flags& within(double min, double max, bool whole);
  Flags& one_of(const Names& names);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rainbench::cli
