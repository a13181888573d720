#pragma once

#include <cstdint>
#include <functional>

#include "bench/timing/sampler.h"
#include "reports/results/results.h"

// Cost against time: along a timeline, and as a device warms up.
namespace rainbench::bench {

// Times every frame, and finds the costliest. A frame that leads is timed again first, so that a hiccup is
// not taken for the peak.
reports::Played time_frames(std::uint32_t frames, const std::function<double(std::uint32_t frame)>& time_of);

// Calls `take` without a pause for so long, and four times a second gives `so_far` the run as if it ended.
reports::Sustained sustain(double seconds, const std::function<double()>& take,
                           const std::function<void(const reports::Sustained&)>& so_far,
                           const std::function<double()>& now = steady_seconds);

}  // namespace rainbench::bench
