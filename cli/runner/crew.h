#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/runner/supervisor.h"

namespace rainbench::cli {

// How many children should share the cases of a fast GPU, on a host with these cores and free bytes.
std::uint32_t jobs_for(std::size_t cases, std::uint32_t cores, std::optional<std::uint64_t> host_memory);

// How many of the names that are left a child takes next. Neighbours use the same pipelines, which each child
// must compile, so shares from the front start long. The variants of a case share a reference, and stay
// together.
std::size_t next_share(std::span<const std::string> left, std::size_t hands, bool from_end);

// Shares the names among up to `jobs` children, and reports each attempt as it ends.
void attempt_all(const WorkerLaunch& launch, std::size_t jobs, const std::string& task,
                 const std::vector<std::string>& names, const reports::Context& context,
                 const std::function<void(const Attempt&)>& report);

}  // namespace rainbench::cli
