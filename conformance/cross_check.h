#pragma once

#include <functional>
#include <string>

#include "conformance/case.h"

namespace rainbench::conformance {

// Runs one variant on the session's shared job, and reads all rows back.
using RunVariant = std::function<std::vector<Output>(const std::string& variant)>;

// Judges a variant on the session's shared job, however large, at small cost. Every value is compared with
// another variant's. The reference then judges the rows where the two differ most, and rows that `seed`
// chooses, for a fault that they share. It judges all rows if there are few, or if there is no other variant.
void cross_check(Trial& trial, const Pass& pass, const std::string& variant, const RunVariant& run,
                 std::uint32_t seed);

// Up to `most` rows in which two outputs differ, by their largest difference in steps of the storage.
std::vector<std::uint32_t> most_different_rows(const Output& one, const Output& other,
                                               std::optional<Format> storage, std::size_t most);

}  // namespace rainbench::conformance
