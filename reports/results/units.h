#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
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

// One unit for times that are read together: that of the geometric middle of their range.
class TimeUnit {
 public:
  TimeUnit(std::initializer_list<double> times = {});
  void fit(double microseconds);

  [[nodiscard]] double microseconds() const;
  [[nodiscard]] const char* name() const;
  std::string operator()(double time) const { return format_number(time / microseconds()) + ' ' + name(); }

 private:
  double least_ = HUGE_VAL;
  double most_ = 0;
};

// Joins those that are not empty.
std::string join_filled(std::vector<std::string> parts, std::string_view separator);

// "NVIDIA H200 (discrete GPU)", "llvmpipe (software, not a GPU)".
std::string device_label(const DeviceIdentity& device);
std::string driver_label(const DeviceIdentity& device);
// The first `digits` of the shaders' hash, and after a "+" those of a digest of their tuning, if any.
std::string shaders_label(const Context& context, std::size_t digits = std::string::npos);
bool is_software(const DeviceIdentity& device);
std::string build_label(const Context& context);  // "0.1.0 at 1a2b3c4"

// "rainbench 0.1.0 at 1a2b3c4, shaders 5d6e7f8091a2b3c4, full suite, seed 1, 2026-01-31T12:00:00Z".
std::string run_label(const Context& context);

// "Steam Deck: AMD Custom GPU 0405 (integrated GPU)", or the device alone without a label.
std::string run_title(const Context& context);

// That title, with its driver where that alone tells it from another's.
std::string device_title(const Results& run, const Runs& among);

}  // namespace rainbench::reports
