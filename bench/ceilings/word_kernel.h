#pragma once

#include <vector>

#include "kernels/headless/headless.h"
#include "passes/harness/pass.h"

namespace rainbench::bench {

// A float holds 16 bits exactly, so a table of words has two channels: each one's low and high half.
inline constexpr std::uint32_t word_channels = 2;

// A kernel whose output is a table of 32-bit words, in one buffer for each set.
class WordKernel : public Prepared {
 public:
  void poison() override;
  std::vector<Output> read(std::size_t set, RowSample sample) override;

 protected:
  // No kernel stores zeros alone, so they are the poison.
  WordKernel(gpu::Headless& gpu, Extent table, std::size_t sets);

  [[nodiscard]] const gpu::Buffer& output(std::size_t set) const { return outputs_[set]; }
  std::vector<std::uint32_t> read_words(std::size_t set, const std::vector<std::uint32_t>& rows);

 private:
  gpu::Headless* gpu_;
  Extent table_;
  std::vector<gpu::Buffer> outputs_;
};

// The table whose word in column x of row y is exactly word(x, y).
std::vector<Expected> expect_words(Extent table, RowSample sample,
                                   const std::function<std::uint32_t(std::uint32_t, std::uint32_t)>& word);

}  // namespace rainbench::bench
