#include "reference/params/names.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "reference/params/formats.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench {

std::string to_string(Extent size) { return fmt::format("{}x{}", size.width, size.height); }
std::string to_string(Format format) { return std::string(info_of(format).name); }
std::string to_string(Variant variant) { return variant == Variant::plain ? "plain" : "tuned"; }

Extent parse_extent(std::string_view text) {
  static const std::map<std::string, Extent> named{{"720p", {1280, 720}},   {"1080p", {1920, 1080}},
                                                   {"1440p", {2560, 1440}}, {"2160p", {3840, 2160}},
                                                   {"4k", {3840, 2160}},    {"8k", {7680, 4320}}};
  const std::string name = to_lower(trim(text));
  if (const auto found = named.find(name); found != named.end()) return found->second;
  const std::vector<std::string> sides = split(name, 'x');
  if (sides.size() != 2) {
    throw InputError(fmt::format("size '{}' is not WxH, 720p, 1080p, 1440p, 4k or 8k", text));
  }
  const auto side = [&](const std::string& digits) {
    const double value = parse_number(digits, fmt::format("size '{}'", text));
    if (value < 1 || value > max_side || value != std::floor(value)) {
      throw InputError(
          fmt::format("size '{}': each side must be a whole number from 1 to {}", text, max_side));
    }
    return static_cast<std::uint32_t>(value);
  };
  return {side(sides[0]), side(sides[1])};
}

Format parse_format(std::string_view text) {
  const auto found = std::ranges::find(format_table, to_lower(trim(text)), &FormatInfo::name);
  return (found != format_table.end() ? *found : find_named(format_table, "format", text, &FormatInfo::name))
      .format;
}

}  // namespace rainbench
