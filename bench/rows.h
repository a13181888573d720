#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passes/harness/suite.h"

namespace rainbench::bench {

enum class Cache { cold, hot };

struct Options {
  SuiteOptions suite;
  std::vector<std::uint32_t> counts;  // empty for the suite's own
  std::vector<Cache> caches;
};

// One point on a pass's axes.
struct RowSpec {
  const Pass* pass = nullptr;
  std::string variant = usual_variant;
  std::optional<Extent> size;  // none for a table
  Format format = Format::rgba16f;
  std::optional<std::uint32_t> count;
  std::string label;
  Cache cache = Cache::cold;
  Settings settings;       // the user's share, with the count and the label's own
  bool requested = false;  // the user named its size or count

  std::optional<DepthBuffer> depth_buffer;  // which its label names, in place of the user's

  [[nodiscard]] std::string name() const;

  // Whether the two must give the same output.
  [[nodiscard]] bool same_job(const RowSpec& other) const;
};

std::string to_string(Cache cache);

// In the order to run them: by frame, then job, then variant.
std::vector<RowSpec> plan_rows(const Options& options, const std::vector<Pass>& passes = all_passes());

std::vector<std::string> row_names(const Options& options);
// `selected`, the ceilings that its rows are related to, and our tuned rows beside the user's own, in the
// order of row_names().
std::vector<std::string> with_ceilings(const Options& options, const std::vector<std::string>& selected);

// Throws InputError with the nearest name.
const RowSpec& find_row(const std::vector<RowSpec>& rows, const std::string& name);

}  // namespace rainbench::bench
