#pragma once

#include <string>
#include <vector>

#include "bench/rows.h"
#include "cli/command.h"
#include "reports/results/results.h"

// The flags that ask what a device can afford. Everything throws InputError.
namespace rainbench::cli {

Flag sweep_flag();
FlagGroup over_time_flags();  // --frames, --fps, --sustain
void read_budget_axes(const Arguments& arguments, bench::Options& options);

// Refuses those of these flags that no selected row follows, and a swept value that the pass of one refuses.
void check_budget_axes(const Arguments& arguments, const bench::Options& options,
                       const std::vector<std::string>& selected);

FlagGroup naming_flags();  // --label, --refresh
// Those two, and the names of the input and configuration.
void name_run(const Arguments& arguments, reports::Context& context);

}  // namespace rainbench::cli
