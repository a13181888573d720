#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/exports.h"
#include "reports/results/escape.h"
#include "reports/results/status.h"
#include "reports/sections/findings.h"

namespace rainbench::reports {
namespace {

struct JunitCase {
  std::string element;  // "failure", "error", "skipped", or empty for a pass
  double seconds = 0;
  std::string xml;  // from its name on
};

std::string junit_element(Status status) {
  if (status == Status::crash || status == Status::timeout) return "error";
  if (fails(status)) return "failure";
  return status == Status::skip || status == Status::expected_fail ? "skipped" : "";
}

// With a `fault` it is a failure of that type, whatever its status.
JunitCase junit_case(const auto& outcome, const std::string& message, const std::string& detail,
                     const std::string& fault = "") {
  const std::string element = fault.empty() ? junit_element(outcome.status) : "failure";
  const std::string type = fault.empty() ? status_name(outcome.status) : fault;
  std::string body;
  if (!element.empty()) {
    body =
        fmt::format(R"(<{0}{1} message="{2}">{3}</{0}>)", element,
                    element == "skipped" ? "" : fmt::format(R"( type="{}")", type),
                    escape_markup(printable_line(message.empty() ? type : message)), escape_markup(detail));
  } else if (!message.empty()) {
    body = fmt::format("<system-out>{}: {}</system-out>", type, escape_markup(message));
  }
  const double seconds = std::isfinite(outcome.seconds) ? outcome.seconds : 0;
  return {element, seconds,
          fmt::format(R"(name="{}" time="{:.3f}">{})", escape_markup(outcome.name), seconds, body)};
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
  for (const JunitCase& test : tests)
    xml += fmt::format("    <testcase classname=\"{}\" {}</testcase>\n", name, test.xml);
  return xml + "  </testsuite>\n";
}

std::string detail_of(const auto& outcome, const std::string& message) {
  const std::string command =
      outcome.reproduce.empty() ? "" : fmt::format("Reproduce: {}\n", outcome.reproduce);
  return message + '\n' + command + outcome.driver_output;
}

}  // namespace

std::string junit_xml(const Results& results) {
  std::vector<JunitCase> cases, rows, run;
  for (const CaseResult& result : results.conformance) {
    std::string detail = result.message;
    if (result.worst) detail += '\n' + describe(*result.worst);
    if (!result.export_command.empty()) detail += "\nExport: " + result.export_command;
    cases.push_back(junit_case(result, result.message, detail_of(result, detail)));
  }
  for (const BenchmarkRow& row : results.benchmarks) {
    const std::string fault = fault_of(row);
    rows.push_back(junit_case(row, describe(row), fault.empty() ? "" : detail_of(row, describe(row)), fault));
  }
  for (const UnmeasuredRow& row : results.unmeasured)
    rows.push_back(junit_case(row, row.reason, detail_of(row, row.reason)));

  // A job page must not look green for a run that failed as a whole.
  const Verdict verdict = verdict_of(results);
  if (!verdict.passed() && (results.context.interrupted || failures_of(results).empty()))
    run.push_back(junit_case(CaseResult{"complete", Status::fail}, verdict.reason, ""));
  std::vector<JunitCase> all;
  for (const auto* suite : {&cases, &rows, &run}) all.insert(all.end(), suite->begin(), suite->end());
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rainbench\" {}>\n{}{}{}</testsuites>\n",
      junit_counts(all), junit_suite("conformance", cases, results.context),
      junit_suite("benchmarks", rows, results.context), junit_suite("run", run, results.context));
}

}  // namespace rainbench::reports
