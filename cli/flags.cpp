#include "cli/flags.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "runner/console.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

struct HelpWasShown {};

struct Declared : Flag {
  CLI::Option* option = nullptr;
  std::function<void(const std::string&)> take;
  Flags::Names* kept = nullptr;
  bool repeats = false;
  Flags::Names needs;
  Flags::Names excludes;

  [[nodiscard]] bool is_switch() const { return name.starts_with('-') && value.empty(); }
};

// Comes before the parser's own errors: "--output is required" would hide that --ouptut is a slip.
void refuse_unknown_flags(const std::vector<Declared>& flags, const Flags::Names& words) {
  Flags::Names names{"--help"};
  for (const Flag& flag : flags) {
    if (flag.name.starts_with('-')) names.push_back(flag.name);
  }
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string name = words[i].substr(0, words[i].find('='));
    if (!name.starts_with("--") || name == "--help") continue;
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end()) throw_unknown("flag", name, names);
    if (flag->is_switch()) continue;
    const bool value_follows = name == words[i];
    if (value_follows) ++i;
    if (value_follows ? i == words.size() || words[i].starts_with("--") : words[i] == name + '=')
      throw InputError(fmt::format("{} needs a value: {}", name, flag->value));
  }
}

void take_values(const Declared& flag) {
  const Flags::Names& given = flag.option->results();
  if (given.size() > 1 && !flag.repeats && !flag.is_switch())
    throw InputError(fmt::format("{} is given {} times, and takes one value", flag.name, given.size()));
  for (const std::string& value : given) {
    flag.take(value);
    if (flag.kept == nullptr) continue;
    flag.kept->push_back(flag.name);
    if (!flag.is_switch()) flag.kept->push_back(value);
  }
}

}  // namespace

struct Flags::State {
  CLI::App app;
  Names words;
  std::string title;
  Names* kept = nullptr;
  std::vector<Declared> flags;
  std::vector<std::function<void()>> last_steps;
};

Exit run_command(const Command& command, const std::vector<std::string>& words) {
  try {
    Flags flags(command, words);
    return command.run(flags);
  } catch (const HelpWasShown&) {
    return Exit::passed;
  }
}

Flags::Flags(const Command& command, Names words) : state_(std::make_unique<State>()) {
  state_->words = std::move(words);
  state_->app.name(command.name.starts_with("rainbench") ? command.name : "rainbench " + command.name)
      ->description(command.summary)
      ->footer("Examples:\n  " + join(command.examples, "\n  "));
}

Flags::~Flags() = default;

void Flags::heading(const std::string& title, Names* kept) {
  state_->title = title;
  state_->kept = kept;
}

Flags& Flags::add(const Flag& flag, std::function<void(const std::string&)> take) {
  Declared& added = state_->flags.emplace_back(Declared{flag, nullptr, std::move(take), state_->kept});
  added.option = added.is_switch()
                     ? state_->app.add_flag(flag.name)->disable_flag_override()->option_text(" ")
                     : state_->app.add_option(flag.name)->option_text(flag.value);
  added.option->description(flag.help)->group(state_->title);
  if (!flag.value.empty()) added.option->take_all();
  return *this;
}

Flags& Flags::repeats() {
  Declared& flag = state_->flags.back();
  flag.repeats = true;
  if (!flag.name.starts_with('-')) flag.option->take_all()->expected(1, -1)->allow_extra_args();
  return *this;
}

Flags& Flags::required() {
  const Declared& flag = state_->flags.back();
  flag.option->required();
  if (!flag.value.empty()) flag.option->option_text(flag.value + " (required)");
  return *this;
}

Flags& Flags::needs(const std::string& other) {
  state_->flags.back().needs.push_back(other);
  return *this;
}

Flags& Flags::excludes(const Names& others) {
  state_->flags.back().excludes = others;
  return *this;
}

// CLI11's own validators know no 2^16, let NaN through, and name no nearest choice.
Flags& Flags::within(double min, double max, bool whole) {
  state_->flags.back().option->check([=, name = state_->flags.back().name](const std::string& given) {
    const double value = parse_number(given, name);
    if (value >= min && value <= max && (!whole || value == std::floor(value))) return std::string();
    return fmt::format("'{}' is not a {} from {} to {}", given, whole ? "whole number" : "number", min, max);
  });
  return *this;
}

Flags& Flags::one_of(const Names& names) {
  state_->flags.back().option->check([names, name = state_->flags.back().name](const std::string& given) {
    if (std::ranges::count(names, given) == 0) throw_unknown(name, given, names);
    return std::string();
  });
  return *this;
}

void Flags::finally(std::function<void()> step) { state_->last_steps.push_back(std::move(step)); }

void Flags::parse() {
  CLI::App& app = state_->app;
  for (const Declared& flag : state_->flags) {
    for (const std::string& other : flag.needs) flag.option->needs(app.get_option(other));
    for (const std::string& other : flag.excludes) flag.option->excludes(app.get_option(other));
  }
  refuse_unknown_flags(state_->flags, state_->words);
  try {
    app.parse(Names(state_->words.rbegin(), state_->words.rend()));
  } catch (const CLI::CallForHelp&) {
    print_result(app.help());
    throw HelpWasShown();
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see '{} --help')", error.what(), app.get_name()));
  }
  std::ranges::for_each(state_->flags, take_values);
  for (const auto& step : state_->last_steps) step();
}

}  // namespace rainbench::cli
