#include "reports/results/units.h"
#include "support/digest.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

namespace rainbench::reports {

std::string format_number(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(value) || size < 1e-4 || size >= 1e12) return fmt::format("{:.3g}", value);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(size / 0.9995)));  // 9.996 becomes 10.0
  return fmt::format("{:.{}f}", value, decimals > 0 ? decimals : 0);
}

std::string format_time(double microseconds) {
  if (microseconds >= 999'500) return format_number(microseconds / 1e6) + " s";
  if (microseconds >= 999.5) return format_number(microseconds / 1e3) + " ms";
  return format_number(microseconds) + " µs";
}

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

}  // namespace rainbench::reports
