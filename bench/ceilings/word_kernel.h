#pragma once

#include "passes/harness/pass.h"

namespace rainbench::bench {

// One dispatch whose output is a table of 32-bit words.
struct WordJob {
  std::string shader;
  std::optional<std::uint32_t> count;  // of its items, and its push constant; none for one item
  Workload workload;
  Extent table;
  std::function<std::uint32_t(std::uint32_t x, std::uint32_t y)> word;  // that the table must hold, exactly
  std::string input_shader;                                             // fills its input, if it has one
  bool adds = false;     // to its words, and counts its runs in the word after them
  bool samples = false;  // a checkerboard of 16 x 16 texels
};

// The pass that runs the job for a buffer whose size is the setting "bytes".
Pass word_pass(const std::string& name, WordJob (*job_for)(std::uint32_t bytes));

}  // namespace rainbench::bench
