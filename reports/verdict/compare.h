#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/results/results.h"
#include "reports/verdict/change.h"
#include "reports/verdict/growth.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {

struct CompareOptions {
  double threshold = default_threshold;
  bool strict = false;               // an unsure row that may be slower fails
  bool allow_different = false;      // devices, parameters, inputs and pictures
  std::optional<double> least_psnr;  // the user's bar for pictures
  bool ignore_alpha = false;
};

struct ComparedRow {
  std::string name;
  Change change = Change::unsure;
  bool fails = false;
  std::string detail;
  std::optional<double> base_time;
  std::optional<double> new_time;
  std::optional<Estimate> ratio;
};

// A case that the base ran and the new run did not.
struct MissingCase {
  std::string name;
  std::string detail;
};

struct Comparison {
  Context base;
  Context next;
  std::vector<ComparedRow> rows;
  std::vector<CaseResult> new_failures;
  std::vector<MissingCase> missing_cases;
  std::vector<ComparedShader> shaders;
  std::vector<std::string> notes;
  Verdict verdict;
};

// Throws InputError for runs that cannot be compared.
Comparison compare(const Results& base, const Results& next, const CompareOptions& options);

// What differs in the work that two rows of one name did; empty if nothing does.
std::string workload_difference(const BenchmarkRow& base, const BenchmarkRow& next);

}  // namespace rainbench::reports
