#pragma once

#include <vector>

#include "bench/gate/rounds.h"
#include "reports/tables/table.h"
#include "reports/verdict/verdict.h"

namespace rainbench::bench {

// One line a row, with a note for each that has no ratio, and advice if any is unsure.
reports::Table gate_table(const std::vector<GateRow>& rows, double threshold);

// Enters the rows in the ledger, which may hold more. If `strict`, an unsure row fails unless its whole
// interval lies below 1.
reports::Verdict gate_verdict(const std::vector<GateRow>& rows, double threshold, bool strict,
                              reports::Ledger ledger = {});

}  // namespace rainbench::bench
