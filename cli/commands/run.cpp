#include "runner/run/run.h"

#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

reports::Shard parse_shard(const std::string& text) {
  const Words parts = split(text, '/');
  if (parts.size() != 2)
    throw InputError(fmt::format("--shard: '{}' is not of the form I/N, as in 1/4", text));
  constexpr std::uint32_t most_shards = 10000;
  const std::uint32_t count = parse_whole(parts[1], "--shard's count", 1, most_shards);
  return {parse_whole(parts[0], "--shard's index", 1, count), count};
}

void add_sweep(std::vector<bench::Sweep>& sweeps, const std::string& text) {
  const Words sides = split(text, '=');
  if (sides.size() != 2 || sides[0].empty() || sides[1].empty())
    throw InputError(fmt::format("--sweep: '{}' is not of the form NAME=A,B,C", text));
  if (sides[0] == "size") throw InputError("--sweep: size is no parameter; give --size a list");
  Words& values = sweeps.emplace_back(bench::Sweep{sides[0]}).values;
  for (const std::string& value : split(sides[1], ',')) {
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  }
  std::size_t points = 1;
  for (const bench::Sweep& sweep : sweeps) points *= sweep.values.size();
  if (points > bench::most_swept_rows)
    throw InputError(fmt::format("--sweep makes more than the limit of {} rows: give fewer values",
                                 bench::most_swept_rows));
}

void running_flags(Flags& flags, Request& request) {
  flags.heading("Running");
  flags.text({"--out", "DIR", "Where the results go (default rainbench-out)"}, request.out);
  filter_flag(flags, request);
  flags.toggle("--list", "Print the selected names, and run nothing", request.list);
  flags.parsed({"--shard", "I/N", "Only the Ith of N parts of the selection, from 1"}, request.shard,
               parse_shard);
  timeout_flag(flags, request);
  flags.toggle("--fail-fast", "Stop at the first failure, without running it again", request.fail_fast);
  if (!request.parts.cases) return;
  flags.number<unsigned>({"--repeat", "N", "Run each case N times, to find intermittent failures"},
                         request.repeats, 1, 10000);
  flags.number<unsigned>(
      {"--jobs", "N",
       "Run the cases in N processes (default: up to 8 on a GPU, else 1). Benchmarks always run alone"},
      request.jobs, 1, 64);
}

void expectation_flags(Flags& flags, Request& request) {
  const auto add = [&](const char* name, const char* help, auto parse, auto& entries) {
    flags.repeated({name, "FILE", help}, [parse, &entries](const std::string& file) {
      constexpr std::uint64_t longest_file = 4 << 20;
      parse(read_text_file(file, longest_file), file, entries);
    });
  };
  Expectations& lists = request.expectations;
  flags.heading("Expectations", &request.words.expectations);
  add("--expect", "Known failures, as name,Status lines; a run's failures.csv will do", parse_expected,
      lists.failures);
  add("--skips", "Names not to run, as one regular expression a line", parse_patterns, lists.skips);
  add("--flakes", "Names that may pass or fail, likewise", parse_patterns, lists.flakes);
}

}  // namespace

Exit suite_command(Flags& flags, Parts parts) {
  Request request{.parts = parts};
  Words budgets;
  running_flags(flags, request);
  suite_flags(flags, request);
  if (parts.rows) {
    axis_flags(flags, request);
    flags.heading("Benchmarks");
    flags.texts(
        {"--budget", "REGEX=TIME", "Fail if a matching row may take longer, as in 'lens=0.5ms' or 'lens=3%'"},
        budgets);
    flags.repeated({"--sweep", "NAME=A,B,C", "A row for each value of a parameter; repeat for a grid"},
                   [&](const std::string& text) { add_sweep(request.options.sweeps, text); });
    flags.toggle("--explain", "Time each stage again with its costs taken away, and say what binds it",
                 request.options.explain);
    over_time_flags(flags, request);
  } else {
    flags.heading("Soaking");
    flags.number(
        {"--soak", "SECONDS", "Run random jobs from --seed for that long, in place of the listed cases"},
        request.soak_seconds, 0.001, 1e7);
    flags.text({"--job", "WORDS", "Run one such job, as a soak prints it"}, request.soak_job);
  }
  report_flags(flags, request);
  own_pass_flags(flags, request);
  expectation_flags(flags, request);
  device_flags(flags, request);
  input_flags(flags, request);
  parameter_flags(flags, request);
  if (!parts.rows) {
    flags.get_option("--soak")->excludes("--suite", "--repeat", "--input", "--depth", "--depth-format");
    flags.get_option("--job")->excludes("--soak", "--suite", "--seed", "--size", "--format", "--variant",
                                        "--set", "--config", "--input", "--depth", "--depth-format");
  }
  flags.parse();

  if (request.soaks() && request.jobs > 1U)
    throw InputError(
        "--jobs cannot share out a soak, which times its jobs: start several, each with its own --seed");
  for (const std::string& text : budgets)
    request.budgets.push_back(parse_budget(text, {.refresh = request.refresh}));
  return run_request(request);
}

}  // namespace rainbench::cli
