#pragma once

#include <map>
#include <string>
#include <vector>

#include "passes/harness/suite.h"

// Where each suite measures when the user names no list. A full product would mostly repeat itself.
namespace rainbench::bench {

struct SuiteAxes {
  std::vector<Extent> sizes;
  std::vector<Extent> detailed_sizes;  // these have rgba8 and hot rows too
  Extent sweep_size;                   // here every count is measured, and elsewhere the usual one
  std::uint32_t usual_count = 0;
  std::vector<std::uint32_t> particle_counts;
  std::vector<std::uint32_t> player_counts;
};

const SuiteAxes& suite_axes(Suite suite);

struct PassAxes {
  bool in_suite = true;
  std::string count_parameter;        // empty without a count axis
  std::vector<std::uint32_t> counts;  // to sweep; empty for the usual one alone
  Settings defaults;                  // which the user's settings replace
  std::map<std::string, Settings> labels;
  std::string technique;
};

// A pass that is not named there is measured at every size, and at every count if it has a `count`.
PassAxes pass_axes(const Pass& pass, Suite suite);

}  // namespace rainbench::bench
