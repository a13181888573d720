#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cli/flags/shared.h"
#include "support/text.h"

// All that `gate` knows of the build on either side: lines of tab-separated fields, which docs/gating.md
// lists. Fields may be added at the end of a line; any other change needs a new version.
namespace rainbench::cli::gate_protocol {

inline constexpr const char* worker_command = "gate-worker";
inline constexpr const char* greeting = "rainbench-gate";
inline constexpr const char* version = "1";

// Requests.
inline constexpr const char* describe = "describe";
inline constexpr const char* list = "list";
inline constexpr const char* check_clock = "check-clock";
inline constexpr const char* open = "open";
inline constexpr const char* verify = "verify";
inline constexpr const char* estimate = "estimate";
inline constexpr const char* record = "record";
inline constexpr const char* sample = "sample";

// Replies.
inline constexpr const char* ok = "ok";
inline constexpr const char* unmeasured = "unmeasured";
inline constexpr const char* wrong = "wrong";
inline constexpr const char* fatal = "fatal";

inline constexpr const char* requested = "requested";  // after the reason that a row is unmeasured

// Clocks.
inline constexpr const char* gpu_clock = "gpu";
inline constexpr const char* host_clock = "host";
inline constexpr const char* cpu_clock = "cpu";

using Fields = std::vector<std::string>;

inline std::string encode(Fields fields) {
  const auto separates = [](char letter) { return letter == '\t' || letter == '\n'; };
  for (std::string& field : fields) std::replace_if(field.begin(), field.end(), separates, ' ');
  return join(fields, "\t");
}

inline Fields decode(std::string_view line) { return split(line, '\t'); }

// A worker gets only the flags that the user gave, so an older build never meets one that is not needed.
inline std::vector<FlagGroup> worker_flags() {
  return {device_flags(), source_flags(), settings_flags(), suite_flags(), axis_flags()};
}

}  // namespace rainbench::cli::gate_protocol
