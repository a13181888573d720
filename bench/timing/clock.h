#pragma once

#include <functional>

namespace rainbench::bench {

// The time that all threads of this process have spent on a core.
double process_cpu_us();

// Some sandboxes count that time in ticks of 10 ms, which is longer than a batch.
bool cpu_clock_is_fine(const std::function<double()>& read_us = process_cpu_us);

}  // namespace rainbench::bench
