#pragma once

#include "runner/request.h"

namespace rainbench {

inline constexpr const char* usual_reproducer_folder = "rainbench-reproducer";

// Runs the case of this name, or the request's soak job, and writes a folder that replays it in plain C.
Exit export_case(Request& request, const std::string& name, const std::filesystem::path& folder);

// Empty for a case that can have a reproducer.
std::string why_no_reproducer(const std::string& name);

}  // namespace rainbench
