#pragma once

#include <map>
#include <string>
#include <vector>

#include "passes/harness/suite.h"

// Where each suite measures when the user names no list. A full product would mostly repeat itself.
namespace rainbench::bench {

struct SuiteAxes {
  std::vector<Extent> sizes;
  std::vector<Extent> detailed_sizes;    // these have hot rows too
  std::vector<Format> detailed_formats;  // and these formats, where other sizes have rgba16f alone
  Extent sweep_size;                     // here every count is measured, and elsewhere the usual one
  std::uint32_t usual_count = 0;
  std::vector<std::uint32_t> particle_counts;
  std::vector<std::uint32_t> player_counts;
};

const SuiteAxes& suite_axes(Suite suite);

}  // namespace rainbench::bench
