#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "kernels/headless/headless.h"

// Each function gives the reason to distrust the device's timestamps, if it finds one.
namespace rainbench {

// One submission, by the device's timestamps and by the host's clock around it.
struct Reading {
  double device_us = 0;
  double wall_us = 0;
};

std::optional<std::string> fault_in(Reading reading);

// As work grows, the timestamps must keep up with the host's clock. `run` submits that many units of it.
std::optional<std::string> fault_in_growth(const std::function<Reading(std::uint32_t)>& run);

std::optional<std::string> find_clock_fault(gpu::Headless& gpu);

}  // namespace rainbench
