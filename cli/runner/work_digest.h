#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::cli {

// What the first release tells equal work by, so it can never change. `frame_hash` leaves out the timeline.
std::string work_digest(const reports::BenchmarkRow& row, const std::string& frame_hash);

}  // namespace rainbench::cli
