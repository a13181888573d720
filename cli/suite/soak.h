#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/runner/supervisor.h"
#include "cli/suite/plan.h"
#include "conformance/soak/recipe.h"

namespace rainbench::cli {

// Gives random jobs to the kernels in turn. Each kernel ends as one case: at its first job that goes wrong,
// or when the time is up.
class Soak {
 public:
  using Concluded = std::function<void(const Attempt&)>;

  // `cases` are those of the plan that are not to be skipped. `context` learns the jobs and their seconds.
  Soak(const Plan& plan, const std::vector<std::string>& cases, Supervisor& supervisor,
       reports::Context& context, Concluded concluded);

  // If it throws, the kernels that have passed so far are concluded first.
  void run();

 private:
  struct Tally {
    std::uint64_t passed = 0;
    std::uint64_t skipped = 0;
    std::string why_skipped;
    double seconds = 0;
    std::optional<reports::WorstValue> worst;
    std::string worst_job;
    reports::Evidence evidence;
    std::vector<std::string> slow_jobs;
  };

  void run_rounds();
  void run_job(conformance::Recipe recipe);
  Attempt attempt(const conformance::Recipe& recipe);
  void count(const Attempt& attempt);
  Attempt shrunk(const conformance::Recipe& recipe, Attempt failure);
  void conclude(Attempt outcome);
  void conclude_the_rest();

  const Plan* plan_;
  Supervisor* supervisor_;
  reports::Context* context_;
  Concluded concluded_;
  std::map<std::string, Tally> open_;  // by case
  double start_;
};

}  // namespace rainbench::cli
