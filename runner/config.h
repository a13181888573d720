#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passes/inputs/timeline.h"

namespace rainbench {

inline constexpr std::uint64_t max_config_bytes = 1 << 20;
inline constexpr int max_config_depth = 8;

struct Config {
  Settings settings;  // not yet checked against any pass
  std::vector<TimelineEntry> timeline;
};

// A JSON object of parameters; {"rain": {"count": 9}} stands for rain.count. Throws InputError.
Config parse_config(std::string_view json);

Settings parse_assignments(const std::vector<std::string>& assignments);  // NAME=VALUE
// The file with `set` on top, also of the timeline's entries at time 0.
Config read_config(const std::optional<std::string>& file, const Settings& set);

// Throws InputError if such an entry would replace every value that `flag` gives the parameter.
void check_not_set_at_start(const std::string& name, std::span<const TimelineEntry> timeline,
                            std::string_view flag);

// These two give the text that parse_config reads.
std::string config_json(const Config& config);
std::string config_json(const std::vector<Parameter>& parameters, const Timeline& timeline);

}  // namespace rainbench
