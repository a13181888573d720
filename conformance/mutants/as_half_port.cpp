// as_half_port PASS/VARIANT SHADERS: runs that kernel's quick cases with the replacement shaders of a folder,
// judged as a user's own pass is under --precision half. It prints the first case that fails, for mutate.py.
#include <fmt/core.h>

#include "conformance/scenarios/scenario.h"
#include "kernels/headless/headless.h"
#include "passes/own/replacement_shaders.h"
#include "support/text.h"

int main(int argc, char** argv) try {
  using namespace rainbench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::vector<std::string> kernel = split(words.at(0), '/');
  const Pass& ours = find_pass(kernel.at(0));
  Pass port = as_port(ours, {.half = true}, true);
  port.name = "half-" + ours.name;
  port.implements = &ours;
  port.is_own = true;
  set_own_passes({port});

  gpu::Headless gpu({.shaders = load_replacement_shaders(words.at(1))});
  const SuiteOptions options;
  Sources sources;
  conformance::Session session{gpu, options, sources, words.at(1)};
  conformance::Cases cases;
  conformance::add_reference_cases(cases, options, sources);
  for (const conformance::Case& test : cases) {
    if (!test.name.starts_with("half-" + words[0] + '/')) continue;
    const reports::CaseResult result = conformance::run_case(test, session);
    if (result.status != reports::Status::fail) continue;
    if (!result.worst) throw std::runtime_error(result.message);
    fmt::print("{}\n", test.name);
    break;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
