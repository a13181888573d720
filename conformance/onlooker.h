#pragma once

#include "passes/harness/pass.h"

namespace rainbench::conformance {

// How a probe's results are held against what is allowed.
enum class Probed {
  assumed_words,  // which the device chooses, and from which the others' values follow
  floats,
  words,
  sorted_words,  // in four columns, each of which is sorted first
};

// Learns all that a case asks of the values that it reads back, so that it can be asked again elsewhere.
class Onlooker {
 public:
  virtual ~Onlooker() = default;

  virtual void judged(const Pass& pass, const Job& job, const std::vector<Expected>& expected,
                      const std::vector<Output>& actual) = 0;
  // For the value at `index` in what a probe read last. Two calls in a row with one index allow either.
  virtual void allowed(Probed kind, std::size_t index, double value, double bound) = 0;

  bool in_larger_images = false;  // the outputs are read twice, and must not change outside the frame
  bool has_seen_fault = false;    // some value breaks what it was told
};

}  // namespace rainbench::conformance
