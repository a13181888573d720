#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/results/units.h"
#include "reports/results/workload.h"
#include "reports/verdict/change.h"
#include "reports/verdict/pictures.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {

struct CompareOptions {
  double threshold = default_threshold;
  bool strict = false;               // an unsure row that may be slower fails
  bool allow_different = false;      // devices, parameters, inputs and pictures
  std::optional<double> least_psnr;  // the user's bar for pictures
  bool ignore_alpha = false;
};

// A row, a case or a shader.
struct Compared {
  std::string name;
  Change change = Change::unsure;
  bool fails = false;
  std::string detail;
  std::optional<double> base_time;
  std::optional<double> new_time;
  std::optional<Estimate> ratio;
};

struct Comparison {
  Context base;
  Context next;
  CompareOptions options;
  std::vector<Compared> rows;
  std::vector<CaseResult> new_failures;
  std::vector<Compared> missing_cases;  // that the base ran, or the user asked for
  std::vector<Compared> shaders;
  std::vector<std::string> notes;
  PictureTally pictures{options.least_psnr, {}};
  Ledger ledger;
  Verdict verdict;

  [[nodiscard]] bool on_software() const { return is_software(base.device) || is_software(next.device); }
};

// Throws InputError for runs that cannot be compared.
Comparison compare(const Results& base, const Results& next, const CompareOptions& options);

// What differs around the work of two runs: "driver changed from A to B".
std::vector<std::string> context_changes(const Context& base, const Context& next);

// Its time is then no baseline.
bool is_wrong(const BenchmarkRow& row);

// The parts of compare(). A difference is empty if there is none, or nothing tells of one.
std::string work_difference(const Results& base, const Results& next);
std::string picture_difference(const std::string& name, const Evidence& base, const Evidence& next,
                               Comparison& comparison);
void compare_rows(const Results& base, const Results& next, Comparison& comparison);
void compare_cases(const Results& base, const Results& next, Comparison& comparison);
void compare_shaders(const Results& base, const Results& next, Comparison& comparison);

}  // namespace rainbench::reports
