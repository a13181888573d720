#include "reports/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/results/escape.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/findings.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {
namespace {

struct JunitCase {
  std::string name;
  std::string element;  // "failure", "error", "skipped", or empty for a pass
  std::string type;
  std::string message;
  std::string detail;
  double seconds = 0;
};

std::string junit_element(Status status) {
  if (status == Status::crash || status == Status::timeout) return "error";
  if (fails(status)) return "failure";
  return status == Status::skip || status == Status::expected_fail ? "skipped" : "";
}

std::string junit_case(const JunitCase& test, std::string_view suite) {
  std::string body;
  if (!test.element.empty()) {
    const std::string type = test.element == "skipped" ? "" : fmt::format(R"( type="{}")", test.type);
    body = fmt::format(R"(<{0}{1} message="{2}">{3}</{0}>)", test.element, type,
                       escape_markup(printable_line(test.message.empty() ? test.type : test.message)),
                       escape_markup(test.detail));
  } else if (!test.message.empty()) {
    body = fmt::format("<system-out>{}: {}</system-out>", test.type, escape_markup(test.message));
  }
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n", suite,
                     escape_markup(test.name), test.seconds, body);
}

std::string junit_counts(const std::vector<JunitCase>& tests) {
  double seconds = 0;
  for (const JunitCase& test : tests) seconds += test.seconds;
  const auto count = [&](const char* element) {
    return std::ranges::count(tests, element, &JunitCase::element);
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", tests.size(),
                     count("failure"), count("error"), count("skipped"), seconds);
}

std::string junit_suite(std::string_view name, const std::vector<JunitCase>& tests, const Context& context) {
  if (tests.empty()) return {};
  std::string xml = fmt::format(R"(  <testsuite name="{}" {}>
    <properties><property name="device" value="{}"/><property name="driver" value="{}"/></properties>
)",
                                name, junit_counts(tests), escape_markup(device_label(context.device)),
                                escape_markup(driver_label(context.device)));
  for (const JunitCase& test : tests) xml += junit_case(test, name);
  return xml + "  </testsuite>\n";
}

JunitCase junit_of(const auto& outcome, const std::string& message) {
  return {outcome.name,
          junit_element(outcome.status),
          std::string(status_name(outcome.status)),
          message,
          "",
          std::isfinite(outcome.seconds) ? outcome.seconds : 0};
}

std::string evidence_of(const auto& outcome) {
  return (outcome.reproduce.empty() ? "" : fmt::format("Reproduce: {}\n", outcome.reproduce)) +
         outcome.driver_output;
}

}  // namespace

std::string junit_xml(const Results& results) {
  std::vector<JunitCase> cases;
  for (const CaseResult& result : results.conformance) {
    JunitCase& test = cases.emplace_back(junit_of(result, result.message));
    test.detail = result.message + '\n';
    if (result.worst) test.detail += describe(*result.worst) + '\n';
    test.detail += evidence_of(result);
  }
  std::vector<JunitCase> rows;
  for (const BenchmarkRow& row : results.benchmarks) {
    JunitCase& test = rows.emplace_back(junit_of(row, describe(row)));
    if (const std::string fault = fault_of(row); !fault.empty())
      test = {row.name, "failure", fault, test.message, test.message + '\n' + evidence_of(row), test.seconds};
  }
  for (const UnmeasuredRow& row : results.unmeasured)
    rows.emplace_back(junit_of(row, row.reason)).detail = row.reason + '\n' + evidence_of(row);

  // A job page must not look green for a run that failed as a whole.
  std::vector<JunitCase> run;
  const Verdict verdict = verdict_of(results);
  if (!verdict.passed() && (results.context.interrupted || failures_of(results).empty())) {
    run.push_back(junit_of(CaseResult{"complete", Status::fail}, verdict.reason));
  }
  std::vector<JunitCase> all;
  for (const auto* suite : {&cases, &rows, &run}) all.insert(all.end(), suite->begin(), suite->end());
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rainbench\" {}>\n{}{}{}</testsuites>\n",
      junit_counts(all), junit_suite("conformance", cases, results.context),
      junit_suite("benchmarks", rows, results.context), junit_suite("run", run, results.context));
}

}  // namespace rainbench::reports
