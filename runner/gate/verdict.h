#pragma once

#include "runner/gate/gate.h"
#include "runner/gate/sides.h"

// What a gate must show of the user's change, and what it says of it.
namespace rainbench {

Words notes_on(const GateRequest& gate, const WorkerSides& sides, const std::vector<bench::GateRow>& rows);

// `ours` are all the rows of the new side, selected or not.
reports::Verdict verdict_on(const GateRequest& gate, const WorkerSides& sides, const Tasks& ours,
                            const std::vector<bench::GateRow>& rows);

}  // namespace rainbench
