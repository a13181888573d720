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

// Joins the shards of a run, and the runs of one build and device where the later lacks names of the earlier.
// A failure stands until the same work passes. Gives the runs oldest first. Throws InputError for a shard
// that is missing, given twice or from other work.
std::vector<Results> merge_runs(const std::vector<ResultsFile>& files);

// The runs of one device with one make of driver and one label, oldest first.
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
