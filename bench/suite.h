#pragma once

#include <functional>
#include <string>
#include <vector>

#include "passes/harness/suite.h"
#include "reports/results/results.h"

namespace rainbench::bench {

enum class Cache { cold, hot };

struct Options {
  SuiteOptions suite;
  std::vector<std::uint32_t> counts;  // empty for the suite's own
  std::vector<Cache> caches;
};

struct Listener {
  std::function<void(const std::string& name)> started;
  std::function<void(const reports::BenchmarkRow&)> measured;
  std::function<void(const reports::UnmeasuredRow&)> unmeasured;
};

// Needs no device. Rows that share inputs are neighbours.
std::vector<std::string> row_names(const Options& options);

// `selected` and the ceilings that its rows are related to, in the order of row_names().
std::vector<std::string> with_ceilings(const Options& options, const std::vector<std::string>& selected);

// Measures and verifies the named rows in order. A lost device ends the run with gpu::DeviceLost.
void run_rows(gpu::Headless& gpu, const Options& options, Sources& sources,
              const std::vector<std::string>& names, const Listener& listener);

// Fills in each row's copy_ratio and floor_share from the ceilings among them.
void relate_to_ceilings(std::vector<reports::BenchmarkRow>& rows);

}  // namespace rainbench::bench
