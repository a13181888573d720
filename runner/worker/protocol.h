#pragma once

#include <algorithm>
#include <string_view>

#include "support/lists.h"
#include "support/text.h"

// How a command talks to the child process that holds the device, which for a gate may be another build:
// lines of tab-separated fields, which docs/architecture.md lists. Requests may be added, and fields at
// the end of a line. Any other change needs a new version.
namespace rainbench::protocol {

inline constexpr const char* worker_command = "gate-worker";
inline constexpr const char* greeting = "rainbench-gate";
inline constexpr const char* version = "1";

// Requests.
inline constexpr const char* loaded = "loaded";  // it comes first, if at all, and gets no reply
inline constexpr const char* describe = "describe";
inline constexpr const char* list = "list";
inline constexpr const char* check_clock = "check-clock";
inline constexpr const char* open = "open";
inline constexpr const char* verify = "verify";
inline constexpr const char* save = "save";
inline constexpr const char* estimate = "estimate";
inline constexpr const char* record = "record";
inline constexpr const char* sample = "sample";
inline constexpr const char* stages = "stages";
inline constexpr const char* status = "status";
inline constexpr const char* run_case = "case";
inline constexpr const char* run_job = "job";
inline constexpr const char* run_row = "row";
inline constexpr const char* draw_picture = "picture";
inline constexpr const char* tune = "tune";

// Replies.
inline constexpr const char* ok = "ok";
inline constexpr const char* unmeasured = "unmeasured";
inline constexpr const char* wrong = "wrong";
inline constexpr const char* fatal = "fatal";
inline constexpr const char* busy = "busy";  // the reply is still to come

inline constexpr const char* requested = "requested";  // after the reason that a row is unmeasured

// Clocks.
inline constexpr const char* gpu_clock = "gpu";
inline constexpr const char* host_clock = "host";
inline constexpr const char* cpu_clock = "cpu";

inline std::string encode(Words fields) {
  const auto separates = [](char letter) { return letter == '\t' || letter == '\n'; };
  for (std::string& field : fields) std::replace_if(field.begin(), field.end(), separates, ' ');
  return join(fields, "\t");
}

// At least seven fields, the absent ones empty.
inline Words decode(std::string_view line) {
  Words fields = split(line, '\t');
  fields.resize(std::max<std::size_t>(fields.size(), 7));
  return fields;
}

}  // namespace rainbench::protocol
