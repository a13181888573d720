#include "cli/flags/own_passes.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "passes/own/own_pass.h"
#include "support/error.h"

namespace rainbench::cli {

FlagGroup bar_flags() {
  return {"Verdict on a port",
          {{"--precision", "float|half", "Derive the bounds for colour arithmetic in this (default float)"},
           {"--max-error", "X", "Your own bar, in place of the derived bounds: the largest error"},
           {"--min-psnr", "DB", "Or the least PSNR, with a peak of 1"},
           {"--ignore-alpha", "", "Judge colour only"}}};
}

Bar read_bar(const Arguments& arguments) {
  return {.half = arguments.choice("--precision", {"float", "half"}) == "half",
          .max_error = arguments.number("--max-error", 0, 1e6),
          .min_psnr = arguments.number("--min-psnr", 0, 300),
          .ignore_alpha = arguments.has("--ignore-alpha")};
}

Flag pass_flag() {
  return {"--pass", "FILE", "A manifest that adds a pass of your own; repeat for several", true};
}

FlagGroup own_flags() {
  FlagGroup group = bar_flags();
  group.title = "Your own passes";
  group.flags.insert(group.flags.begin(), pass_flag());
  return group;
}

void use_own_passes(const Arguments& arguments, BarServes serves) {
  const Bar bar = read_bar(arguments);
  if (const auto words = arguments.words({bar_flags()});
      !words.empty() && !arguments.has("--pass") && serves != BarServes::anything)
    throw InputError(words.front() + " serves only passes of your own, and no --pass is given");
  if (bar.half && bar.is_users()) print_warning("--precision has no effect beside a bar of your own");
  std::vector<Pass> passes;
  for (const std::string& file : arguments.all("--pass")) {
    if (std::error_code ignored; std::filesystem::is_other(file, ignored))
      throw InputError(
          fmt::format("--pass: '{}' must be a plain file, since its paths start from its folder", file));
    passes.push_back(load_own_pass(file, bar));
  }
  const auto has_reference = [](const Pass& pass) { return pass.implements != nullptr; };
  if ((bar.half || (bar.is_users() && serves == BarServes::references)) && !passes.empty() &&
      std::ranges::none_of(passes, has_reference))
    throw InputError("a precision or a bar needs a reference, and no manifest has \"implements\"");
  set_own_passes(std::move(passes));
}

std::vector<reports::OwnPass> describe_own_passes() {
  std::vector<reports::OwnPass> described;
  for (const Pass& pass : all_passes()) {
    if (pass.is_own)
      described.push_back({pass.name, pass.implements != nullptr ? pass.implements->name : "",
                           pass.bar.text(), shader_digest(pass)});
  }
  return described;
}

}  // namespace rainbench::cli
