#pragma once

#include <optional>
#include <string>

#include "passes/harness/pass.h"

namespace rainbench::cli {

// The usual porting mistake that best explains a wrong image, if one explains most of its error.
std::optional<std::string> porting_hint(const Pass& pass, const Job& job, const Image& expected,
                                        const Image& actual);

}  // namespace rainbench::cli
