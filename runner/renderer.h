#pragma once

#include <memory>
#include <set>

#include "kernels/headless/headless.h"
#include "passes/harness/pass.h"
#include "runner/errors.h"

namespace rainbench {

struct KernelChoice {
  std::string variant;
  gpu::HeadlessOptions device;
  bool capture = false;  // marks the first frame for RenderDoc
};

// Computes a pass in this process.
class Renderer {
 public:
  // Without a kernel it is the CPU reference, and opens no device.
  Renderer(const Pass& pass, std::optional<KernelChoice> kernel);

  // The stage that the pass shows.
  Output render(const Job& job);

  // It fails if the validation layer has had something to say.
  [[nodiscard]] Exit conclude() const;

 private:
  void mark_for_renderdoc(const char* marker);

  const Pass* pass_;
  std::optional<KernelChoice> kernel_;
  std::unique_ptr<gpu::Headless> gpu_;
  std::vector<std::string> notes_;
  bool capture_ = false;
  std::set<std::string> ran_;
  reports::Ledger ledger_;
};

}  // namespace rainbench
