#pragma once

#include "cli/command.h"
#include "passes/harness/bar.h"
#include "reports/results/results.h"

namespace rainbench::cli {

FlagGroup bar_flags();  // --precision, --max-error, --min-psnr, --ignore-alpha
Bar read_bar(const Arguments& arguments);

Flag pass_flag();       // --pass, repeatable
FlagGroup own_flags();  // that, and the bar

// Adds the passes of --pass to all_passes(), before a command runs. Throws InputError.
void use_own_passes(const Arguments& arguments, BarServes serves);

std::vector<reports::OwnPass> describe_own_passes();

}  // namespace rainbench::cli
