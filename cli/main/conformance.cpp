// rainbench_conformance: the cases of `rainbench conform` as a GoogleTest program.
#include <gtest/gtest.h>

#include "cli/flags/selection.h"
#include "cli/flags/shared.h"
#include "cli/main/framework.h"
#include "reports/tables/findings.h"

namespace rainbench::cli {
namespace {

class CaseTest : public testing::Test {
 public:
  CaseTest(FrameworkRun& run, const conformance::Case& test, std::filesystem::path out)
      : run_(&run), case_(&test), out_(std::move(out)) {}

 private:
  void TestBody() override {
    reports::CaseResult result;
    if (const auto ending = run_->guard([&] { result = run_->rig.run(*case_, out_); }))
      FAIL() << "the run has ended: " << *ending;
    run_->results.conformance.push_back(result);
    RecordProperty("case", result.name);
    RecordProperty("device", run_->rig.gpu().info().name);
    if (result.status == reports::Status::pass) return;
    if (result.status == reports::Status::skip && !result.requested) GTEST_SKIP() << result.message;
    testing::Message detail;
    if (result.worst) detail << '\n' << reports::describe(*result.worst);
    for (const reports::Picture& picture : result.pictures)
      detail << '\n' << picture.title << ": " << (out_ / picture.path).string();
    FAIL() << result.message << detail << '\n' << result.driver_output;
  }

  FrameworkRun* run_;
  const conformance::Case* case_;
  std::filesystem::path out_;
};

Exit run_tests(const Arguments& arguments) {
  FrameworkRun run(arguments);
  const std::filesystem::path out = arguments.text("--out").value_or("rainbench-pictures");
  for (const conformance::Case& test : run.rig.cases()) {
    const std::string pass = pass_of(test.name);
    std::string name = test.name.substr(pass.size() + 1);
    std::ranges::replace(name, '-', '_');  // which negates in a filter
    testing::RegisterTest(pass.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [&]() -> CaseTest* { return new CaseTest(run, test, out); });
  }
  const bool listing = GTEST_FLAG_GET(list_tests);
  if (!listing) print_progress(device_banner(run.rig.context().device));
  const bool passed = RUN_ALL_TESTS() == 0;
  if (listing) return Exit::passed;
  const char* shards = std::getenv("GTEST_TOTAL_SHARDS");
  return verdict_exit(
      run.conclude(shards != nullptr ? parse_whole(shards, "GTEST_TOTAL_SHARDS", 1, UINT32_MAX) : 1) ==
          Exit::passed &&
      passed);
}

}  // namespace
}  // namespace rainbench::cli

int main(int argc, char** argv) {
  using namespace rainbench::cli;
  return run_program([&] {
    testing::InitGoogleTest(&argc, argv);
    return run_with_flags(
        {.name = "rainbench_conformance",
         .summary = "Check the kernels against the CPU reference. It takes GoogleTest's flags, and these",
         .groups{{"Output", {{"--out", "DIR", "Where failures' pictures go (default rainbench-pictures)"}}},
                 suite_flags(),
                 device_flags(),
                 source_flags(),
                 settings_flags()},
         .examples{"rainbench_conformance --gtest_filter='lens.tuned/*' --gtest_output=xml"},
         .run = run_tests},
        argc, argv);
  });
}
