#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {

struct ResultsFile {
  std::string name;  // for messages
  Results results;
};

// Joins the shards of each run, and gives the runs oldest first. Throws InputError for a shard that is
// missing, given twice or from other work.
std::vector<Results> whole_runs(std::vector<ResultsFile> files);

// Joins those of one build, revision and device, where the later lacks names of the earlier. A failure stands
// until the same work passes.
std::vector<Results> join_builds(std::vector<Results> wholes);

// One device with one make of driver and one label, and its runs, oldest first.
std::string device_identity(const Context& context);
std::vector<Runs> by_device(const std::vector<Results>& runs);
Runs latest_runs(const std::vector<Results>& runs);

// A run before a device's latest, by the same build and driver, and what no later run has shown of it.
struct StandingFailure {
  const Results* run = nullptr;
  std::vector<Entry> open;
};

std::vector<StandingFailure> standing_failures(const std::vector<Results>& runs);

// Passes if the latest run of every device does, and no failure stands.
Verdict fleet_verdict(const std::vector<Results>& runs);

}  // namespace rainbench::reports
