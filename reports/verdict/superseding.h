#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "reports/results/results.h"

// When a later run answers for an earlier one. A failure stands until the same work passes.
namespace rainbench::reports {

// A case, row or picture, as far as superseding goes.
struct Outcome {
  bool fails = false;
  bool skipped = false;
  std::string conditions;
  const BenchmarkRow* row = nullptr;
  const CaseResult* result = nullptr;
};

// By name.
std::map<std::string, Outcome> outcomes_of(const Results& run);

// Of two runs with the same shaders.
bool supersedes(const Outcome& later, const Outcome& earlier);

// What is open in `earlier`, and is shown by none of the runs that follow it.
std::vector<Entry> unanswered(const Results& earlier, std::span<const Results* const> following);

}  // namespace rainbench::reports
