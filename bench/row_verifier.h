#pragma once

#include <future>
#include <optional>

#include "bench/live_row.h"

namespace rainbench::bench {

// Judges what a row's timed batches write. Rows of one job share its reference.
class RowVerifier {
 public:
  RowVerifier(gpu::Headless& gpu, std::uint32_t seed) : gpu_(&gpu), seed_(seed) {}

  // Starts the row's reference on other threads, unless that needs the kernel's output.
  void look_ahead(const LiveRow& live);
  // Waits until the host's cores are idle again.
  void wait() const;

  // Sets the row's status, error share and message.
  void verify(LiveRow& live);

 private:
  [[nodiscard]] ReferenceRequest request_for(const Pass& pass) const;

  gpu::Headless* gpu_;
  std::uint32_t seed_;
  std::optional<RowSpec> known_;
  std::shared_future<std::vector<Expected>> expected_;  // of `known_`
};

}  // namespace rainbench::bench
