#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"

// Which of a row's stages a change lies in, for `compare`, `gate` and `history`.
namespace rainbench::reports {

using Stages = std::vector<Stage>;

// Each side has the stages of one timing or more, and `ratio` is the row's. Gives "in the stage blur (12.5 µs
// to 25.0 µs)" or "in all stages alike", or nothing if the stages do not show the change.
std::string moved_stages(const std::vector<Stages>& before, const std::vector<Stages>& after, double ratio);

}  // namespace rainbench::reports
