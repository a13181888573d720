#include "reports/results/status.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.h"

namespace rainbench::reports {
namespace {

constexpr std::array status_names{"Pass",    "Fail",  "Skip",         "Crash",
                                  "Timeout", "Flake", "ExpectedFail", "UnexpectedPass"};

}  // namespace

std::string status_name(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

Status parse_status(std::string_view name) {
  const auto* const found = std::find(status_names.begin(), status_names.end(), name);
  if (found == status_names.end()) {
    throw_unknown("status", name, std::vector<std::string>(status_names.begin(), status_names.end()));
  }
  return static_cast<Status>(found - status_names.begin());
}

bool fails(Status status) {
  return status == Status::fail || status == Status::crash || status == Status::timeout ||
         status == Status::unexpected_pass;
}

bool has_wrong_output(const BenchmarkRow& row) {
  return row.status == Status::fail || row.status == Status::expected_fail || row.error_share > 1;
}

std::string time_defect(const BenchmarkRow& row) {
  const auto is_time = [](double time) { return std::isfinite(time) && time > 0; };
  if (!is_time(row.time) || !std::isfinite(row.host_time) || row.samples.empty() ||
      !std::ranges::all_of(row.samples, is_time))
    return "has no samples, or a time that is NaN, zero or negative";
  constexpr double rounding = 1.001;
  const auto [least, most] = std::ranges::minmax(row.samples);
  return row.time * rounding < least || row.time > most * rounding ? "has a time outside its own samples"
                                                                   : "";
}

}  // namespace rainbench::reports
