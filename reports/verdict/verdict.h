#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::reports {

struct Verdict {
  bool passed = false;
  std::string reason;          // "2 cases failed, 1 row over budget", or what passed
  bool only_compiled = false;  // perhaps for a GPU that is absent, which must never be said to pass
};

// Throws InputError, which starts with `what`, if two rows, cases or shaders have one name.
void refuse_repeated_names(const Results& results, const std::string& what);

// Why a row fails its run: "wrong", "over budget"; empty if it does not.
std::string fault_of(const BenchmarkRow& row);

// Fails a pass in which none of the user's changed shaders ran, unless it is of one shard, which may well
// have no use for them. Names any that did not.
Verdict with_replacements(Verdict verdict, const Context& context);

// Adds what each of the user's own passes was judged by.
Verdict with_bars(Verdict verdict, const Context& context);

// A run that was interrupted, selected nothing or skipped everything never passes.
Verdict verdict_of(const Results& results);

// "PASS", "FAIL" or "COMPILED".
std::string verdict_word(const Verdict& verdict);

// The word, and then the reason.
std::string verdict_line(const Verdict& verdict);

}  // namespace rainbench::reports
