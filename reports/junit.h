#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::reports {

// Cases and benchmark rows as JUnit XML. It holds a failure whenever the run's verdict is one.
std::string junit_xml(const Results& results);

}  // namespace rainbench::reports
