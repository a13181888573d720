#pragma once

#include <span>

#include "runner/worker/worker.h"

namespace rainbench {

// How many workers should share the cases of a fast GPU, on a host with these cores and free bytes.
std::uint32_t jobs_for(std::size_t cases, std::uint32_t cores, std::optional<std::uint64_t> host_memory);

// How many of the tasks that are left a worker takes next. Neighbours use the same pipelines, which each
// worker must compile, so shares from the front start long. The variants of a case share a reference, and
// stay together.
std::size_t next_share(std::span<const Task> left, std::size_t workers, bool from_end);

// Shares the tasks among up to `jobs` workers, and reports each outcome as it comes.
void run_tasks(const WorkerLaunch& launch, std::size_t jobs, const Tasks& tasks, const Report& report);

}  // namespace rainbench
