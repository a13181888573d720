#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "reports/results/results.h"

// What a worker gives for a name, and what the journal holds: one line each, a word and then JSON.
namespace rainbench::cli {

using Record = std::variant<reports::Context, reports::CaseResult, reports::BenchmarkRow,
                            reports::UnmeasuredRow, reports::Picture>;

// What a picture's name says that it is of: a pass, or a swept row.
std::string picture_subject(const std::string& name);
// Its file, below --out.
std::string picture_path(const std::string& name);

std::string encode_record(const Record& record);
// Throws InputError.
Record decode_record(std::string_view line);

}  // namespace rainbench::cli
