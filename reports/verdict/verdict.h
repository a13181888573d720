#pragma once

#include <string>

#include "reports/verdict/ledger.h"

// The verdict on one run.
namespace rainbench::reports {

// Throws InputError, which starts with `what`, if two rows, cases or shaders have one name.
void refuse_repeated_names(const Results& results, const std::string& what);

// Why a row fails its run: "wrong", "over budget"; empty if it does not.
std::string fault_of(const BenchmarkRow& row);

// The entries of its context, against all that its records show.
Ledger ledger_of(const Results& results);

// Leaves in its context only the entries that are still open.
void settle(Results& results);

// " (my-lens: the derived bounds)", for each of the user's own passes.
std::string bars_of(const Context& context);

Verdict verdict_of(const Results& results, const Ledger& ledger);
inline Verdict verdict_of(const Results& results) { return verdict_of(results, ledger_of(results)); }

}  // namespace rainbench::reports
