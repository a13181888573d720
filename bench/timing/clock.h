#pragma once

#include <functional>
#include <optional>
#include <string>

namespace rainbench::bench {

// One submission, by the device's timestamps and by the host's clock around it.
struct Reading {
  double device_us = 0;
  double wall_us = 0;
};

// Each gives the reason to distrust the timestamps, if it finds one.
std::optional<std::string> fault_in(Reading reading);

// `run` submits the given number of equal pieces of work.
std::optional<std::string> fault_in_scaling(const std::function<Reading(std::size_t)>& run);

// The time that all threads of this process have spent on a core.
double process_cpu_us();

// Some sandboxes count that time in ticks of 10 ms, which is longer than a batch.
bool cpu_clock_is_fine(const std::function<double()>& read_us = process_cpu_us);

}  // namespace rainbench::bench
