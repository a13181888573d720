#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/gate/decision.h"
#include "reports/render/table.h"
#include "reports/verdict/verdict.h"

namespace rainbench::bench {

enum class Side { base, changed };

// Why a row has no ratio.
struct RowEnded : std::runtime_error {
  RowEnded(reports::Change outcome, const std::string& reason)
      : std::runtime_error(reason), change(outcome) {}

  reports::Change change;
};

// The base gave no right result this time. The row is tried again, and ends as `change` if it never does.
struct BaseFailed : RowEnded {
  using RowEnded::RowEnded;
};

// The two things that a gate compares. open() and sample() throw either of those.
class Sides {
 public:
  virtual ~Sides() = default;

  // Replaces the processes of both.
  virtual void restart() = 0;

  // Has both ready to time this row, and idle.
  virtual void open(const std::string& row, bool verify) = 0;

  // The time of one frame of the open row, in microseconds.
  virtual double sample(Side side) = 0;
};

struct GateRow {
  std::string name;
  std::vector<Round> rounds;
  std::vector<double> base_times;
  std::vector<double> changed_times;
  Judgement judgement;
  std::string reason;
  std::size_t base_failures = 0;

  [[nodiscard]] bool undecided() const { return judgement.change == reports::Change::unsure; }
};

struct GatePlan {
  double threshold = reports::default_threshold;
  bool software = false;
  double cap_seconds = 60;
  std::uint32_t seed = 0;                                                        // of the order within pairs
  std::function<void(const std::string&)> progress = [](const std::string&) {};  // "round 2: NAME"
  std::function<double()> now = steady_seconds;
};

// Measures every row, then those that are unsure again. The cap does not cut the rounds that it takes to
// fail a row, or a slow machine would pass anything.
std::vector<GateRow> run_gate(Sides& sides, const std::vector<std::string>& names, const GatePlan& plan);

// One line a row, with a note for each that has no ratio, and advice if any is unsure.
reports::Table gate_table(const std::vector<GateRow>& rows, double threshold);

// Enters the rows in the ledger, which may hold more. If `strict`, an unsure row fails unless its whole
// interval lies below 1.
reports::Verdict gate_verdict(const std::vector<GateRow>& rows, double threshold, bool strict,
                              reports::Ledger ledger = {});

}  // namespace rainbench::bench
