#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/case.h"

// What the effects promise, checked on a kernel's output alone. No reference takes part, so these also catch
// a mistake that reference and kernel share.
namespace rainbench::conformance {

// One variant of one pass.
struct Kernel {
  Trial& trial;
  const Pass& pass;
  std::string variant;

  // The last stage's output.
  [[nodiscard]] Output output(std::string_view settings, Job inputs = {}) const;
  [[nodiscard]] Image render(std::string_view settings, Job inputs) const;
};

// Becomes the case PASS/VARIANT/claim/LABEL.
struct Claim {
  std::string pass;
  std::string label;
  std::function<void(Trial&, const Kernel&)> check;
  Suite suite = Suite::quick;
  bool of_sums = false;  // which billboards do not keep
};
using Claims = std::vector<Claim>;

Claims general_claims();
Claims lens_claims();
Claims splash_claims();
Claims wetness_claims();
Claims region_claims();
Claims precipitation_claims();

void add_claim_cases(Cases& cases, const SuiteOptions& options);

// A job of one colour, with no depth.
Job plain_backdrop(Extent size, Rgba colour);

// Noise for every input that an image pass may read.
Job noisy_inputs(Extent size, Format format);

// The variants agree, so the report draws the curves of only one.
void offer_curve(const Kernel& kernel, reports::Curve curve);

}  // namespace rainbench::conformance
