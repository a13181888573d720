#pragma once

#include "kernels/tuning/tuning.h"

namespace rainbench {

// The text that kernels::parse_tuning() reads.
std::string tuning_json(const kernels::Tuning& tuning);

}  // namespace rainbench
