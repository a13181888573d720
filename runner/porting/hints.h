#pragma once

#include <optional>
#include <string>

#include "passes/harness/pass.h"

namespace rainbench {

// The usual porting mistake that best explains a wrong image, if one explains most of its error.
std::optional<std::string> porting_hint(const Pass& pass, const Job& job, const Image& expected,
                                        const Image& actual);

// What the tool that saved a wrong image may have done to it.
std::vector<std::string> capture_hints(const Image& expected, const Image& actual,
                                       const std::string& lossy_compression, bool judges_alpha);

}  // namespace rainbench
