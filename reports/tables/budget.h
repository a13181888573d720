#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"
#include "reports/tables/table.h"

// The answers to the budget question, in words.
namespace rainbench::reports {

// Each has no title if the row is not of its kind. The title is the answer, and the notes explain it.
Table fit_answer(const Results& results, const BenchmarkRow& row);
Table timeline_answer(const Results& results, const BenchmarkRow& row);
Table sustained_answer(const BenchmarkRow& row);

// Those of all rows.
std::vector<Table> budget_answers(const Results& results);

// The row that speaks for a device: a fit's answer, else the one that is nearest to its budget or furthest
// over it, else all the rain, else the costliest pass. Null if nothing was timed.
const BenchmarkRow* deciding_row(const Results& results);

// "9.45 µs", or empty without a frame.
std::string per_megapixel(const BenchmarkRow& row);

// "2.10 ms against a budget of 2.00 ms", with the time that the budget is judged by. Needs a budget.
std::string against_budget(const BenchmarkRow& row);

}  // namespace rainbench::reports
