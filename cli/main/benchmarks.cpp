// rainbench_benchmarks: the rows of `rainbench bench` as a Google Benchmark program.
#include <benchmark/benchmark.h>

#include "cli/main/framework.h"
#include "reports/results/units.h"

namespace rainbench::cli {
namespace {

// Gives the reason if there is no right result.
std::optional<std::string> measure(benchmark::State& state, FrameworkRun& run, const Task& task) {
  const Outcome outcome = run.run(task);
  if (!outcome.passed()) return outcome.message;
  const reports::BenchmarkRow& row = *outcome.as<reports::BenchmarkRow>();
  state.SetIterationTime(row.time * 1e-6);
  state.SetBytesProcessed(static_cast<std::int64_t>(row.bytes_read + row.bytes_written));
  // No counter, since the library's CSV aborts on one that a first, failed row lacks.
  state.SetLabel("host " + reports::format_time(row.host_time) + (row.unstable ? ", unstable" : ""));
  return std::nullopt;
}

// The library does not check what it writes to --benchmark_out.
template <class Reporter>
class CheckedFile : public Reporter {
 public:
  explicit CheckedFile(FrameworkRun& run, auto... options) : Reporter(options...), run_(&run) {}

  // compare.py would show a failed row as 100 % faster, but sets no row against one in another unit.
  void ReportRuns(const std::vector<typename Reporter::Run>& runs) override {
    auto written = runs;
    for (auto& run : written) run.time_unit = run.error_occurred ? benchmark::kNanosecond : run.time_unit;
    Reporter::ReportRuns(written);
  }

  void Finalize() override {
    Reporter::Finalize();
    if (this->GetOutputStream().flush()) return;
    run_->guard([] { throw InputError("cannot write all of --benchmark_out: is the disk full?"); });
  }

 private:
  FrameworkRun* run_;
};

// The library does not tell its flags' values. It takes them from the environment too.
std::string library_flag(const Words& words, const std::string& flag, const char* variable) {
  const char* value = std::getenv(variable);
  for (const std::string& word : words) {
    if (word.starts_with(flag + '=')) value = word.c_str() + flag.size() + 1;
  }
  return value != nullptr ? value : "";
}

std::unique_ptr<benchmark::BenchmarkReporter> file_reporter(FrameworkRun& run, const Words& words) {
  if (library_flag(words, "--benchmark_out", "BENCHMARK_OUT").empty()) return nullptr;
  const std::string format = library_flag(words, "--benchmark_out_format", "BENCHMARK_OUT_FORMAT");
  using Console = benchmark::ConsoleReporter;
  if (format == "console") return std::make_unique<CheckedFile<Console>>(run, Console::OO_None);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  if (format == "csv") return std::make_unique<CheckedFile<benchmark::CSVReporter>>(run);
#pragma GCC diagnostic pop
  return std::make_unique<CheckedFile<benchmark::JSONReporter>>(run);
}

// `words` are all of the command line.
Exit run_benchmarks(Flags& flags, const Words& words) {
  Request request;
  row_flags(flags, request);
  flags.parse();
  load_suite(request);

  const bool listing = std::ranges::any_of(
      words, [](const std::string& word) { return word.starts_with("--benchmark_list_tests"); });
  FrameworkRun run(request);
  const Tasks tasks = row_tasks(plan_rows(run.worker.request().options));
  std::map<std::string, std::optional<std::string>> errors;
  for (const Task& task : tasks) {
    // The library crashes if a repetition succeeds after a first one that failed, or has no iteration.
    const auto repeat = [&](benchmark::State& state) {
      std::optional<std::string>& error = errors[task.name];
      while (state.KeepRunning()) {
        if (!error) error = measure(state, run, task);
        if (error) state.SkipWithError(error->c_str());
      }
    };
    // One iteration is a whole measurement. With manual time the library's own loop has no wall-clock cap.
    benchmark::RegisterBenchmark(task.name.c_str(), repeat)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::AddCustomContext("rainbench", device_banner(run.worker.context().device));
  benchmark::AddCustomContext(
      "columns",
      "Time is one frame on the device, whatever this library's build type. CPU is the cost of measuring it");
  if (!listing) run.announce();
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks(nullptr, file_reporter(run, words).get());
  return listing && matched > 0 && run.empty() ? Exit::passed : run.conclude();
}

}  // namespace
}  // namespace rainbench::cli

int main(int argc, char** argv) {
  using namespace rainbench;
  using namespace rainbench::cli;
  return run_program([&] {
    const Words words(argv + 1, argv + argc);
    const Command command{
        .name = "rainbench_benchmarks",
        .summary = "Time the kernels. It takes Google Benchmark's flags, and these",
        .examples{"rainbench_benchmarks --benchmark_filter=^lens/tuned --benchmark_out=lens.json"},
        .run = [&](Flags& flags) { return run_benchmarks(flags, words); }};
    if (std::ranges::count(words, "--help") > 0) {
      run_command(command, {"--help"});
      benchmark::Initialize(&argc, argv);  // adds the library's help, and exits
    }
    benchmark::Initialize(&argc, argv, [] {
      print_error("a --benchmark_ flag has a bad value (see 'rainbench_benchmarks --help')");
      std::exit(static_cast<int>(Exit::bad_input));
    });
    return run_command(command, {argv + 1, argv + argc});
  });
}
