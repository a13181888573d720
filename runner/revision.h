#pragma once

#include <string>

#include "reports/results/order.h"

namespace rainbench {

// As git knows it in the working folder. A name that moves, such as HEAD or a branch, becomes its commit's
// hash.
reports::Revision find_revision(const std::string& name);

}  // namespace rainbench
