#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "cli/command.h"
#include "reports/results/results.h"

// What a child tells its supervisor, and what the journal holds: one line each, a word and then its content.
namespace rainbench::cli {

struct Started {
  std::string name;
};

struct Warning {
  std::string text;
};

// The started case has no result, and the child cannot go on: the device was lost, say.
struct Abandoned {
  reports::Status status = reports::Status::crash;
  std::string reason;
};

// No child could go on: bad input, a full disk, no device.
struct Refusal {
  Exit exit = Exit::bad_input;
  std::string message;
};

// A Context says that the device is open.
using Record = std::variant<reports::Context, Started, reports::CaseResult, reports::BenchmarkRow,
                            reports::UnmeasuredRow, reports::Picture, Warning, Abandoned, Refusal>;

std::string encode_record(const Record& record);

// Throws InputError.
Record decode_record(std::string_view line);

}  // namespace rainbench::cli
