#include "cli/flags/soak.h"

#include <fmt/core.h>

#include <initializer_list>

#include "cli/flags/shared.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

void refuse_beside(const Arguments& arguments, const char* flag, std::initializer_list<const char*> others,
                   const char* reason) {
  for (const char* other : others) {
    if (arguments.has(flag) && arguments.has(other))
      throw InputError(fmt::format("{} cannot go with {}, {}", other, flag, reason));
  }
}

}  // namespace

std::vector<std::string> SoakPlan::case_names() const {
  if (job) return {conformance::soak_case(job->kernel())};
  std::vector<std::string> names;
  for (const Pass& pass : all_passes()) {
    for (const std::string& variant : options.variants_of(pass))
      names.push_back(conformance::soak_case(pass.name + '/' + variant));
  }
  return names;
}

FlagGroup soak_flags() {
  return {"Soaking",
          {{"--soak", "SECONDS", "Run random jobs from --seed for that long, in place of the listed cases"},
           {"--job", "WORDS", "Run one such job, as a soak prints it"}}};
}

std::optional<SoakPlan> read_soak(const Arguments& arguments) {
  if (!arguments.has("--soak") && !arguments.has("--job")) return std::nullopt;
  refuse_beside(arguments, "--soak", {"--suite", "--repeat", "--input", "--depth", "--depth-format"},
                "which makes its own jobs and frames");
  refuse_beside(arguments, "--job",
                {"--soak", "--suite", "--seed", "--size", "--format", "--variant", "--set", "--config",
                 "--input", "--depth", "--depth-format"},
                "whose words are the whole job");
  SoakPlan plan{.seconds = arguments.number("--soak", 0.001, 1e7).value_or(0),
                .options = read_suite(arguments, true)};
  if (!plan.options.timeline.empty()) throw InputError("--config holds a timeline, but --soak makes its own");
  try {
    if (const auto words = arguments.text("--job")) plan.job = conformance::parse_recipe(*words);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--job: {}", error.what()));
  }
  return plan;
}

}  // namespace rainbench::cli
