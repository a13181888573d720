#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "bench/rows.h"
#include "conformance/case.h"
#include "reports/results/results.h"
#include "support/lists.h"

namespace rainbench {

// One thing for a worker to do. All that its name says is also here, so nothing takes a name apart.
struct Task {
  enum class Kind { check, soak, time, draw };

  Kind kind = Kind::check;
  std::string name;
  const Pass* pass = nullptr;  // none for a probe, or for a row that only another build has
  std::string job;             // what the variants of a case share; of a soak, the words that --job takes
  bool takes_settings = true;  // the user's; most cases bring their own
  bench::RowSpec row;          // to time or draw

  // Of a picture: what it shows, which is a pass or a swept row, and its file below --out.
  [[nodiscard]] reports::Picture picture() const;
};
using Tasks = std::vector<Task>;

Tasks case_tasks(const conformance::Cases& cases);
Task row_task(const bench::RowSpec& row);
inline Tasks row_tasks(const std::vector<bench::RowSpec>& rows) { return mapped(rows, row_task); }
Task picture_task(const bench::RowSpec& row);

inline Words names_of(const Tasks& tasks) { return mapped(tasks, &Task::name); }
std::vector<bench::RowSpec> rows_of(const Tasks& tasks);

// A row as one line, for a worker whose options these are.
std::string encode_row(const bench::RowSpec& row);
bench::RowSpec decode_row(std::string_view line, const bench::Options& options);

// A part of results.json. Workers and the journal give it as one line: a word, and then JSON.
using Record = std::variant<reports::Context, reports::CaseResult, reports::BenchmarkRow,
                            reports::UnmeasuredRow, reports::Picture>;
std::string encode_record(const Record& record);
Record decode_record(std::string_view line);  // throws InputError

// What came of a task, or of any other request to a worker.
struct Outcome {
  Task task;
  reports::Status status = reports::Status::pass;
  std::string message;
  std::string output;  // what the worker printed meanwhile
  double seconds = 0;
  std::optional<Record> result;  // none after a crash or hang
  Words reply;                   // the worker's fields, as protocol::decode gives them

  [[nodiscard]] bool passed() const { return status == reports::Status::pass; }
  [[nodiscard]] bool skipped() const { return status == reports::Status::skip; }
  [[nodiscard]] bool went_wrong() const { return !passed() && !skipped(); }

  template <class Result>
  [[nodiscard]] const Result* as() const {
    return result ? std::get_if<Result>(&*result) : nullptr;
  }
};

// With the status and message that the record holds.
Outcome outcome_of(const Task& task, const Record& record, double seconds = 0);

}  // namespace rainbench
