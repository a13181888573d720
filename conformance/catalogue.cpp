#include "conformance/catalogue.h"

#include "conformance/claims/claim.h"
#include "conformance/probes/probe.h"
#include "conformance/scenarios/scenario.h"
#include "support/lists.h"

namespace rainbench::conformance {

Cases all_cases(const SuiteOptions& options, const Sources& sources) {
  Cases cases;
  add_probe_cases(cases, options);
  add_reference_cases(cases, options, sources);
  add_smaller_frame_cases(cases, options);
  add_claim_cases(cases, options);
  return cases;
}

std::vector<std::string> case_names(const SuiteOptions& options, const Sources& sources) {
  return mapped(all_cases(options, sources), &Case::name);
}

}  // namespace rainbench::conformance
