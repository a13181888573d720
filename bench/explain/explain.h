#pragma once

#include "bench/live_row.h"

namespace rainbench::bench {

// Times each stage of a timed row again with its costs taken away in turn, and says in the row what binds it.
// `alive` is called between the steps, and `await_full_speed` before the first is timed.
void explain_stages(gpu::Headless& gpu, LiveRow& live, const std::function<void()>& alive,
                    const std::function<void()>& await_full_speed);

// What the reads that had to stay leave unknown: nothing, the share of sampling, or that of memory too.
enum class Kept { nothing, small, large };

// "memory", "sampling", "arithmetic", "launch" or "mixed"; nothing if the times do not tell.
std::optional<std::string> bound_by(const reports::Explanation& times, Kept kept);

}  // namespace rainbench::bench
