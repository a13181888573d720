#pragma once

#include "cli/flags.h"
#include "runner/job/one_job.h"
#include "support/text.h"

// Flags that several commands take. Those that start no heading go under the command's latest.
namespace rainbench::cli {

void filter_flag(Flags& flags, Request& request);
void timeout_flag(Flags& flags, Request& request,
                  const char* help = "A case or row that takes longer has hung (default 120)");
void revision_flag(Flags& flags, Request& request);
void pass_flag(Flags& flags, Request& request);
std::vector<CLI::Option*> bar_flags(Flags& flags, Bar& bar);
void device_choice_flags(Flags& flags, Request& request);  // --device, --require-gpu
void frames_flags(Flags& flags, Request& request, const char* help, std::uint32_t most_frames);

// Each of these has its own heading. `tunes` leaves out what `tune` chooses itself.
void device_flags(Flags& flags, Request& request, bool tunes = false);
void input_flags(Flags& flags, Request& request);
void parameter_flags(Flags& flags, Request& request);
void suite_flags(Flags& flags, Request& request, bool tunes = false);
void axis_flags(Flags& flags, Request& request, bool tunes = false);
void own_pass_flags(Flags& flags, Request& request);
void over_time_flags(Flags& flags, Request& request, bool sustains = true);
void tables_flag(Flags& flags, bool& tables);
void report_flags(Flags& flags, Request& request);

// All that decide what a row computes, and where.
void row_flags(Flags& flags, Request& request);

// PASS, --size and --format, under the latest heading; then the inputs and parameters.
void one_job_flags(Flags& flags, OneJob& job);

inline const Flag pass_argument{"PASS", "", "One of those that 'rainbench passes' lists"};
inline const Flag one_size{"--size", "WxH",
                           "Or 720p, 1080p, 1440p, 4k, 8k (default: that of --input, or 1080p)"};
Flag one_format();

}  // namespace rainbench::cli
