// rainbench_benchmarks: the rows of `rainbench bench` as a Google Benchmark program.
#include <benchmark/benchmark.h>

#include "cli/flags/shared.h"
#include "cli/main/framework.h"

namespace rainbench::cli {
namespace {

// Gives the reason if there is no right result.
std::optional<std::string> measure(benchmark::State& state, FrameworkRun& run, const bench::RowSpec& spec) {
  std::variant<reports::BenchmarkRow, reports::UnmeasuredRow> outcome;
  auto ending = run.guard([&] {
    check_settings(*spec.pass, run.rig.options().suite.settings);
    outcome = run.rig.workbench().attempt(spec);
  });
  if (ending) return ending;
  if (outcome.index() == 1) return run.results.unmeasured.emplace_back(std::get<1>(outcome)).reason;
  const reports::BenchmarkRow& row = run.results.benchmarks.emplace_back(std::get<0>(outcome));
  if (row.status != reports::Status::pass) return row.message;
  state.SetIterationTime(row.time * 1e-6);
  state.SetBytesProcessed(static_cast<std::int64_t>(row.bytes_read + row.bytes_written));
  state.counters["host_us"] = row.host_time;
  if (row.unstable) state.SetLabel("unstable");
  return std::nullopt;
}

Exit run_benchmarks(const Arguments& arguments) {
  FrameworkRun run(arguments);
  std::map<std::string, std::optional<std::string>> errors;
  for (const bench::RowSpec& spec : run.rig.rows()) {
    // The library crashes if a repetition succeeds after a first one that failed, or has no iteration.
    const auto repeat = [&](benchmark::State& state) {
      std::optional<std::string>& error = errors[spec.name()];
      while (state.KeepRunning()) {
        if (!error) error = measure(state, run, spec);
        if (error) state.SkipWithError(error->c_str());
      }
    };
    // One iteration is a whole measurement. With manual time the library's own loop has no wall-clock cap.
    benchmark::RegisterBenchmark(spec.name().c_str(), repeat)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  benchmark::AddCustomContext("rainbench", device_banner(run.rig.context().device));
  benchmark::AddCustomContext(
      "columns",
      "Time is one frame on the device, whatever this library's build type. CPU is the cost of measuring it");
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  const bool only_listed =
      matched > 0 && !run.guard([] {}) && run.results.benchmarks.empty() && run.results.unmeasured.empty();
  return only_listed ? Exit::passed : run.conclude();
}

}  // namespace
}  // namespace rainbench::cli

int main(int argc, char** argv) {
  using namespace rainbench::cli;
  return run_program([&] {
    const Command command{
        .name = "rainbench_benchmarks",
        .summary = "Time the kernels. It takes Google Benchmark's flags, and these",
        .groups = rig_flags(),
        .examples{"rainbench_benchmarks --benchmark_filter=^lens/tuned --benchmark_out=lens.json"},
        .run = run_benchmarks};
    // The library prints its own help and exits.
    if (std::count(argv, argv + argc, std::string_view("--help")) > 0)
      print_result(parse_flags(command, {"--help"}).answer);
    benchmark::Initialize(&argc, argv);
    return run_with_flags(command, argc, argv);
  });
}
