#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/rows.h"
#include "kernels/headless/headless.h"
#include "passes/own/source/load.h"
#include "runner/config.h"
#include "runner/output/errors.h"
#include "runner/revision.h"
#include "runner/rules/budget.h"
#include "runner/rules/expectations.h"

namespace rainbench {

inline constexpr double usual_timeout_seconds = 120;

// Which parts of the main job a command does.
struct Parts {
  bool cases = false;
  bool rows = false;
  bool pictures = false;
};

struct FitRequest {
  std::string pass;
  std::string parameter;
  Words range;        // its two ends, or none for all that the parameter takes
  double budget = 0;  // in microseconds
};

// What the user asked. A command fills in its share, and load() reads the files that it names.
struct Request {
  // What computes.
  gpu::HeadlessOptions device;
  std::optional<std::string> shader_folder;
  std::optional<std::string> tuning_file;
  Words manifests;
  Bar bar;
  bool bar_judges_pictures = false;  // those of a gate's two sides, so it needs no reference

  // What is computed.
  SourceFiles files;
  std::optional<std::string> config_file;
  Words set;                   // NAME=VALUE
  std::optional<Suite> suite;  // until settle_suite(), only if the user names it
  bench::Options options;
  std::optional<std::uint32_t> frames;
  double fps = 30;
  std::vector<Pattern> filters;
  bool takes_filters = false;  // the frameworks have their own

  // How a run goes. A soak or a fit takes the place of the listed cases or rows.
  Parts parts;
  std::optional<double> soak_seconds;
  std::optional<std::string> soak_job;
  std::optional<FitRequest> fit;
  std::string out = "rainbench-out";
  bool list = false;
  bool tables = false;  // in place of the first screen
  reports::Shard shard;
  double timeout_seconds = usual_timeout_seconds;
  bool fail_fast = false;
  std::uint32_t repeats = 1;
  std::optional<std::uint32_t> jobs;
  std::vector<BudgetRule> budgets;
  Expectations expectations;
  std::string label;
  reports::Revision revision;
  std::optional<double> refresh;

  // As the user wrote them, for workers and for the command that repeats a failure.
  struct {
    Words device, inputs, job, axes, expectations;
  } words;

  // What load() has read and compiled.
  Config config;  // with `set` on top
  own::ShaderCache compiled;

  [[nodiscard]] bool soaks() const { return soak_seconds || soak_job; }
};

// Adds the user's passes to all_passes(), and reads the shaders, tuning and configuration. A worker takes
// what it can `from_parent`, which is the parent's loaded_text(). Throws InputError, as do all of these.
void load(Request& request, std::string_view from_parent = {});
std::string loaded_text(const Request& request);

// That, and completes the options for a suite.
void load_suite(Request& request, std::string_view from_parent = {});

// Prints how the files were read.
Sources read_sources(const Request& request);
kernels::Tuning read_tuning(const std::filesystem::path& file);

// Unless the user has named it, a software device or a slow GPU gets the quick suite, and any other the full.
// Gives what the user of a slow GPU must be told of that.
std::string settle_suite(Request& request, const reports::Context& context);
bool is_fast_gpu(const reports::Context& context);
std::string to_string(Suite suite);

// Those that open the same device with the same shaders; and those that also give each name its meaning.
Words device_words(const Request& request);
Words job_words(const Request& request);

}  // namespace rainbench
