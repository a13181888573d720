#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/verdict/ledger.h"

namespace rainbench::cli {

enum class Exit { passed = 0, failed = 1, bad_input = 2, no_device = 3 };

inline Exit exit_for(const reports::Verdict& verdict) {
  return verdict.passed() ? Exit::passed : Exit::failed;
}

// For a command that prints no verdict unless it fails.
Exit exit_for_quiet(const reports::Verdict& verdict);

struct Flag {
  std::string name;   // "--size", or "PASS" for an argument given by position
  std::string value;  // what --help calls its value; empty for a switch or a positional argument
  std::string help;
  bool repeats = false;
  bool required = false;
};

// Flags under one heading of --help.
struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

std::vector<FlagGroup> without(std::vector<FlagGroup> groups, const std::vector<std::string>& flags);

// What the user gave, by flag name. A flag that the command does not take reads as absent.
// Readers throw InputError that names the flag.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;  // none for a switch

  Arguments() = default;
  explicit Arguments(Values values) : values_(std::move(values)) {}

  [[nodiscard]] bool has(std::string_view flag) const { return values_.contains(flag); }
  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const;

  // Every value, split at commas.
  [[nodiscard]] std::vector<std::string> list(std::string_view flag) const;

  [[nodiscard]] std::optional<double> number(std::string_view flag, double min, double max) const;
  [[nodiscard]] std::optional<std::uint32_t> whole(std::string_view flag, std::uint32_t min,
                                                   std::uint32_t max) const;

  // One of `choices`; the first if the flag is absent.
  [[nodiscard]] std::string choice(std::string_view flag, const std::vector<std::string>& choices) const;

  // These, with other values for one flag.
  [[nodiscard]] Arguments with(const std::string& flag, std::vector<std::string> values) const;

  // The words that give another process the same values for these flags.
  [[nodiscard]] std::vector<std::string> words(const std::vector<FlagGroup>& groups) const;

 private:
  Values values_;
};

// Parses `text` as a whole number in a range, also written as a power of two ("2^20").
std::uint32_t parse_whole(std::string_view text, std::string_view what, std::uint32_t min, std::uint32_t max);

// What --min-psnr and the like may be given for.
enum class BarServes { references, own_passes, anything };

struct Command {
  std::string name;
  std::string summary;  // empty hides the command from --help
  std::vector<FlagGroup> groups;
  std::vector<std::string> examples;  // whole command lines
  // main() turns what it throws into a message and an exit status.
  std::function<Exit(const Arguments&)> run;
  BarServes bar_serves = BarServes::references;
};

}  // namespace rainbench::cli
