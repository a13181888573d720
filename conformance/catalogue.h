#pragma once

#include "conformance/case.h"

namespace rainbench::conformance {

// Every case that the options select, in running order. Needs no device.
Cases all_cases(const SuiteOptions& options, const Sources& sources);
std::vector<std::string> case_names(const SuiteOptions& options, const Sources& sources);

}  // namespace rainbench::conformance
