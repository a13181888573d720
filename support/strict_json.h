#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string_view>

namespace rainbench {

// Parses a file that people write, so it takes comments. Throws InputError, also for a repeated key and for
// nesting or a list beyond the limits.
nlohmann::json parse_strictly(std::string_view text, int most_depth, std::size_t most_entries);

}  // namespace rainbench
