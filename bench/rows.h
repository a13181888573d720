#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/suite.h"

namespace rainbench::bench {

// One point on a pass's axes.
struct RowSpec {
  const Pass* pass = nullptr;
  Variant variant = Variant::tuned;
  std::optional<Extent> size;  // none for a table
  Format format = Format::rgba16f;
  std::optional<std::uint32_t> count;
  std::string label;
  Cache cache = Cache::cold;
  Settings settings;  // the user's share, with the count and the label's own
  std::string technique;
  bool requested = false;  // the user named its size or count

  [[nodiscard]] std::string name() const;

  // Whether the two must give the same output.
  [[nodiscard]] bool same_job(const RowSpec& other) const;
};

std::string to_string(Cache cache);

// In the order to run them: by frame, then job, then variant.
std::vector<RowSpec> plan_rows(const Options& options, const std::vector<Pass>& passes = all_passes());

// Throws InputError with the nearest name.
const RowSpec& find_row(const std::vector<RowSpec>& rows, const std::string& name);

}  // namespace rainbench::bench
