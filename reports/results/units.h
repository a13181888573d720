#pragma once

#include <cstdint>
#include <string>

#include "reports/results/results.h"

// Figures as people read them.
namespace rainbench::reports {

std::string format_number(double value);        // three digits or the whole part: "0.0356", "2.26", "1250"
std::string format_time(double microseconds);   // "35.6 µs", "1.25 ms", "2.00 s"
std::string format_bytes(double bytes);         // "63.3 MiB"
std::string format_percent(double share);       // "4.50%" for 0.045
std::string format_count(std::uint64_t count);  // "2^20" for a large power of two
std::string counted(std::size_t count, const std::string& noun);  // "1 row", "2 rows"

// "NVIDIA H200 (discrete GPU)", "llvmpipe (software, not a GPU)".
std::string device_label(const DeviceIdentity& device);
std::string driver_label(const DeviceIdentity& device);
// The first `digits` of the shaders' hash, and after a "+" those of a digest of their tuning, if any.
std::string shaders_label(const Context& context, std::size_t digits = std::string::npos);
bool is_software(const DeviceIdentity& device);

}  // namespace rainbench::reports
