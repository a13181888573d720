#include "reports/results/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "support/digest.h"
#include "support/text.h"

namespace rainbench::reports {

std::string format_number(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(value) || size < 1e-4 || size >= 1e12) return fmt::format("{:.3g}", value);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(size / 0.9995)));  // 9.996 becomes 10.0
  return fmt::format("{:.{}f}", value, decimals > 0 ? decimals : 0);
}

TimeUnit::TimeUnit(std::initializer_list<double> times) {
  for (const double time : times) fit(time);
}

void TimeUnit::fit(double microseconds) {
  if (!std::isfinite(microseconds) || microseconds <= 0) return;
  least_ = std::min(least_, microseconds);
  most_ = std::max(most_, microseconds);
}

double TimeUnit::microseconds() const {
  const double middle = most_ > 0 ? std::sqrt(least_ * most_) : 0;
  return middle >= 999'500 ? 1e6 : middle >= 999.5 ? 1e3 : 1;
}

const char* TimeUnit::name() const { return microseconds() == 1 ? "µs" : microseconds() == 1e3 ? "ms" : "s"; }

std::string format_time(double microseconds) { return TimeUnit{microseconds}(microseconds); }

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return unit == 0 ? fmt::format("{:.0f} B", bytes) : fmt::format("{} {}", format_number(bytes), units[unit]);
}

std::string format_percent(double share) { return format_number(100 * share) + "%"; }

std::string format_count(std::uint64_t count) {
  if (count > 1024 && std::has_single_bit(count)) return fmt::format("2^{}", std::countr_zero(count));
  return std::to_string(count);
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string join_filled(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return join(parts, separator);
}

bool is_software(const DeviceIdentity& device) { return device.type == "software"; }

std::string device_label(const DeviceIdentity& device) {
  if (device.name.empty() && device.type.empty()) return "no device";
  if (is_software(device)) return device.name + " (software, not a GPU)";
  return fmt::format("{} ({})", device.name, device.type == "other" ? "other device" : device.type + " GPU");
}

std::string shaders_label(const Context& context, std::size_t digits) {
  return context.shader_hash.substr(0, digits) +
         (context.tuning.empty() ? "" : '+' + Digest().add(context.tuning).hex().substr(0, digits));
}

std::string driver_label(const DeviceIdentity& device) {
  return fmt::format("{} {}, Vulkan {}", device.driver, device.driver_version, device.api_version);
}

std::string run_title(const Context& context) {
  return (context.label.empty() ? "" : context.label + ": ") + device_label(context.device);
}

std::string device_title(const Results& run, const Runs& among) {
  const std::string title = run_title(run.context);
  const auto namesakes =
      std::ranges::count_if(among, [&](const Results* other) { return run_title(other->context) == title; });
  return namesakes > 1 ? fmt::format("{}, {}", title, run.context.device.driver) : title;
}

std::string build_label(const Context& context) {
  return join_filled({context.version, context.commit}, " at ");
}

std::string run_label(const Context& context) {
  std::string text = "rainbench " + build_label(context);
  if (!context.revision.empty()) text = fmt::format("revision {}, {}", context.revision, text);
  if (!context.shader_hash.empty()) text += ", shaders " + shaders_label(context);
  if (context.soak) {
    text += fmt::format(", a soak of {} in {:.0f} s, seed {}", counted(context.soak->jobs, "job"),
                        context.soak->seconds, context.seed);
  } else if (!context.suite.empty()) {
    text += fmt::format(", {} suite, seed {}", context.suite, context.seed);
  }
  if (context.shard.count > 1) text += fmt::format(", shard {}/{}", context.shard.index, context.shard.count);
  if (context.validated) text += ", with the validation layer";
  if (!context.tuning.empty()) text += ", tuned as " + context.tuning;
  return fmt::format("{}, {}", text, context.date);
}

}  // namespace rainbench::reports
