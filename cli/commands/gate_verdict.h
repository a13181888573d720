#pragma once

#include "cli/command.h"
#include "cli/runner/gate_sides.h"

// What a gate must show of the user's change, and what it says of it.
namespace rainbench::cli {

Likeness read_likeness(const Arguments& arguments);

std::vector<std::string> notes_on(const Arguments& arguments, const WorkerSides& sides,
                                  const std::vector<bench::GateRow>& rows);

reports::Verdict verdict_on(const Arguments& arguments, const WorkerSides& sides,
                            const std::vector<bench::GateRow>& rows, double threshold);

}  // namespace rainbench::cli
