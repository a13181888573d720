#pragma once

#include <vector>

#include "bench/gate/rounds.h"
#include "reports/tables/table.h"
#include "reports/verdict/verdict.h"

namespace rainbench::bench {

// One line a row, with a note for each that has no ratio, and advice if any is unsure.
reports::Table gate_table(const std::vector<GateRow>& rows, double threshold);

// Fails on a slower, wrong, crashed or missing row, or if nothing was compared; if `strict`, on an unsure
// one that may be slower.
reports::Verdict gate_verdict(const std::vector<GateRow>& rows, bool strict);

}  // namespace rainbench::bench
