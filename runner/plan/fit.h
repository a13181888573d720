#pragma once

#include "bench/budget/search.h"
#include "bench/empty_sky.h"
#include "runner/request.h"

namespace rainbench {

// What `fit` varies, in which row, and between which ends.
struct FitPlan {
  static constexpr const char* size = "size";
  static constexpr const char* file_name = "fit.json";

  bench::RowSpec row;
  std::string parameter;  // or `size`, whose values are heights at the row's shape
  bench::SearchRange range;
  double budget = 0;
  Config config;  // the user's

  [[nodiscard]] std::string text_of(double value) const;
  [[nodiscard]] bench::RowSpec row_at(double value) const;
  [[nodiscard]] bench::Sky sky_at(double value) const {
    return bench::sky_of(row_at(value), config.settings);
  }
  // A --config file with all that it takes to get this row again, but for its size.
  [[nodiscard]] std::string config_of(const reports::BenchmarkRow& answer) const;
};

// Throws InputError.
FitPlan plan_fit(const Request& request, const Sources& sources);

}  // namespace rainbench
