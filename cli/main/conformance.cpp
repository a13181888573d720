// rainbench_conformance: the cases of `rainbench conform` as a GoogleTest program.
#include <gtest/gtest.h>

#include "cli/main/framework.h"
#include "reports/sections/findings.h"

#include <cerrno>
#include <system_error>

namespace rainbench::cli {
namespace {

class CaseTest : public testing::Test {
 public:
  CaseTest(FrameworkRun& run, const Task& task) : run_(&run), task_(&task) {}

 private:
  void TestBody() override {
    const Outcome outcome = run_->run(*task_);
    if (!outcome.result) FAIL() << "the run has ended: " << outcome.message;
    const reports::CaseResult& result = *outcome.as<reports::CaseResult>();
    RecordProperty("case", result.name);
    RecordProperty("device", run_->worker.context().device.name);
    if (outcome.passed()) return;
    if (outcome.skipped() && !result.requested) GTEST_SKIP() << result.message;
    testing::Message detail;
    if (result.worst) detail << '\n' << reports::describe(*result.worst);
    const std::filesystem::path out = run_->worker.request().out;
    for (const reports::Picture& picture : result.pictures)
      detail << '\n' << picture.title << ": " << (out / picture.path).string();
    FAIL() << result.message << detail << '\n' << result.driver_output;
  }

  FrameworkRun* run_;
  const Task* task_;
};

// The failures of a run that are no one case's.
class WholeRun : public testing::EmptyTestEventListener {
 public:
  WholeRun(FrameworkRun& run, std::uint32_t shards) : run_(&run), shards_(shards) {}

 private:
  // In time to show in GoogleTest's own reports.
  void OnEnvironmentsTearDownStart(const testing::UnitTest& tests) override {
    const reports::Verdict verdict = run_->verdict(shards_);
    if (!verdict.passed() && tests.Passed()) ADD_FAILURE() << verdict.reason;
  }

  // GoogleTest does not check the writing of its report, which falls between these two events.
  void OnTestIterationEnd(const testing::UnitTest& /*tests*/, int /*iteration*/) override { errno = 0; }
  void OnTestProgramEnd(const testing::UnitTest& /*tests*/) override {
    const std::error_code error(errno, std::generic_category());
    if (errno == ENOSPC || errno == EFBIG || errno == EIO)
      run_->guard([&] { throw InputError("cannot write the report: " + error.message()); });
  }

  FrameworkRun* run_;
  std::uint32_t shards_;
};

std::uint32_t variable(const char* name, std::uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_whole(text, name, 0, UINT32_MAX) : otherwise;
}

Exit run_tests(Flags& flags) {
  Request request{.out = "rainbench-pictures"};
  flags.heading("Output");
  flags.text({"--out", "DIR", "Where failures' pictures go (default rainbench-pictures)"}, request.out);
  suite_flags(flags, request);
  device_flags(flags, request);
  input_flags(flags, request);
  parameter_flags(flags, request);
  own_pass_flags(flags, request);
  flags.parse();
  load_suite(request);

  FrameworkRun run(request);
  const std::uint32_t shards = variable("GTEST_TOTAL_SHARDS", 1);
  const Tasks tasks = case_tasks(run.worker.cases());
  for (const Task& task : tasks) {
    std::string group = task.pass != nullptr ? task.pass->name : "probe";
    std::string name = task.name.substr(group.size() + 1);
    for (std::string* text : {&group, &name})
      std::ranges::replace(*text, '-', '_');  // which negates in a filter
    testing::RegisterTest(group.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [&]() -> CaseTest* { return new CaseTest(run, task); });
  }
  const bool listing = GTEST_FLAG_GET(list_tests);
  if (!listing) run.announce();
  testing::UnitTest::GetInstance()->listeners().Append(new WholeRun(run, shards));
  const bool passed = RUN_ALL_TESTS() == 0;
  // The first shard has a test unless the whole selection is empty.
  if (listing || (run.empty() && variable("GTEST_SHARD_INDEX", 0) > 0)) return Exit::passed;
  const Exit exit = run.conclude(shards);
  return passed ? exit : Exit::failed;
}

}  // namespace
}  // namespace rainbench::cli

int main(int argc, char** argv) {
  using namespace rainbench::cli;
  return rainbench::run_program([&] {
    testing::InitGoogleTest(&argc, argv);
    return run_command(
        {.name = "rainbench_conformance",
         .summary = "Check the kernels against the CPU reference. It takes GoogleTest's flags, and these",
         .examples{"rainbench_conformance --gtest_filter='lens.tuned/*' --gtest_output=xml"},
         .run = run_tests},
        {argv + 1, argv + argc});
  });
}
