#pragma once

#include <memory>

#include "cli/command.h"
#include "kernels/headless/headless.h"
#include "passes/harness/pass.h"

namespace rainbench::cli {

// Computes a pass in this process, by the CPU reference or by a kernel, as --variant says.
class Renderer {
 public:
  // Opens the device, unless the variant is the reference.
  Renderer(const Arguments& arguments, const Pass& pass);

  // The stage that the pass shows. Under --capture, the first frame is captured.
  Output render(const Job& job);

  // False if the validation layer has had something to say.
  [[nodiscard]] bool valid() const { return valid_; }

 private:
  void mark_for_renderdoc(const char* marker);

  const Pass* pass_;
  Variant variant_ = Variant::tuned;
  std::unique_ptr<gpu::Headless> gpu_;
  std::vector<std::string> notes_;
  bool validating_;
  bool capture_;
  bool valid_ = true;
};

}  // namespace rainbench::cli
