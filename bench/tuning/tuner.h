#pragma once

#include "bench/gate/rounds.h"
#include "bench/rows.h"
#include "kernels/tuning/tuning.h"

namespace rainbench::bench {

// The base always has the usual shapes.
class TunedSides : public Sides {
 public:
  // The new side's shapes, from the next row that is opened.
  virtual void tune(const kernels::Tuning& tuning) = 0;
};

struct TunePlan {
  GatePlan gate;  // for each confirmation
  double search_seconds = 0;
  std::function<void(const std::string&)> progress = [](const std::string&) {};
};

struct ShapeSearch {
  std::string shader;
  std::size_t tried = 0;  // shapes that were right, and were timed
  bool cut_short = false;
  std::string outcome;
};

struct Tuned {
  kernels::Tuning tuning;
  std::vector<ShapeSearch> searches;
  std::vector<GateRow> rows;        // all that the tuning changes, against the usual shapes
  std::vector<std::string> faults;  // shapes that were wrong or crashed
};

// The tuned, cold rows of frames: at the user's sizes, or else at the suite's detailed ones.
std::vector<RowSpec> rows_to_tune(Options options);

// A shape is kept if paired runs show it faster on a row of its own pass, and show every row that uses it to
// be right and within the threshold. Throws RowEnded if a row is wrong in the usual shapes.
Tuned tune(TunedSides& sides, const std::vector<RowSpec>& rows, const TunePlan& plan);

}  // namespace rainbench::bench
