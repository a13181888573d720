#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "reports/results/results.h"

// results.json and its parts as strict JSON: NaN and infinities are written as the strings "nan", "inf" and
// "-inf", and invalid UTF-8 as U+FFFD. Readers throw InputError that names the file and the field.
namespace rainbench::reports {

// The largest sweep has 10000 rows, of up to about 4 kB each.
inline constexpr std::uint64_t max_results_bytes = std::uint64_t{64} << 20;
inline constexpr int max_results_depth = 16;
inline constexpr int max_results_values = 4'000'000;

std::string results_json(const Results& results);
Results parse_results(std::string_view json);

Results read_results(const std::filesystem::path& path);

std::vector<Picture*> all_pictures(Results& results);

// Sets the folder of every picture.
void place_pictures(Results& results, const std::filesystem::path& folder);

// One line of JSON, without a line break, and back.
std::string encode(const std::variant<Context, BenchmarkRow, UnmeasuredRow, CaseResult, Picture>& record);
template <typename Record>
Record decode(std::string_view line);

// With U+FFFD in place of each invalid sequence, as the file would hold it.
std::string valid_utf8(std::string_view text);

}  // namespace rainbench::reports
