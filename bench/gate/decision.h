#pragma once

#include <span>
#include <vector>

#include "bench/timing/sampler.h"
#include "reports/verdict/change.h"

// The gate's rule. Each process has a bias of its own that no number of its samples removes, so the unit
// of evidence is a round: one fresh pair of processes. docs/gating.md gives the reasoning.
namespace rainbench::bench {

// log(new time / base time) for each pair of samples of one round.
using Round = std::vector<double>;

struct GateRule {
  double threshold = reports::default_threshold;
  double expected_bias = 0;  // the standard deviation between rounds, until rounds show better
  std::size_t rows = 1;      // that share the risk of a false alarm
};

struct Judgement {
  reports::Change change = reports::Change::unsure;
  Estimate ratio;  // new over base, with its 95 % interval
};

// One round never proves a change: it may be the bias of its processes.
inline constexpr std::size_t rounds_to_prove = 2;

// Needs at least one round, and a pair in each.
Judgement judge_rounds(std::span<const Round> rounds, const GateRule& rule);

// The standard error of a round's median, from its own pairs.
double noise_of(const Round& round);

// The value that Student's t with `degrees` of freedom exceeds with probability `tail` (below a half).
double student_quantile(double tail, std::size_t degrees);

}  // namespace rainbench::bench
