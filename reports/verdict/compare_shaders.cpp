#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/results/figures.h"
#include "reports/verdict/compare.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// A compiler has no noise, so nothing is unsure.
Change judge_figure(const Figure& figure, double base, double next, double threshold) {
  if (next == base) return Change::same;
  if (figure.value == &CompiledShader::spills) return next > base ? Change::spilling : Change::better;
  if (std::max(base, next) <= std::min(base, next) * (1 + threshold)) return Change::same;
  const bool more_is_better = figure.value == &CompiledShader::occupancy;
  return (next > base) == more_is_better ? Change::better : Change::worse;
}

Compared compare_shader(const CompiledShader& base, const CompiledShader& next, double threshold) {
  Change change = Change::unjudged;  // and then the first in order that any figure shows
  std::vector<std::string> moves;
  for (const Figure& figure : shader_figures) {
    const std::optional<std::uint64_t> before = base.*figure.value;
    const std::optional<std::uint64_t> after = next.*figure.value;
    if (!before) continue;
    if (!after) {
      change = Change::missing;
      moves.push_back(fmt::format("no figure for {}", figure.name));
      continue;
    }
    const auto from = static_cast<double>(*before);
    const auto to = static_cast<double>(*after);
    change = std::min(change, judge_figure(figure, from, to, threshold));
    if (from == to) continue;
    moves.push_back(fmt::format("{} {} to {}{}", figure.name, *before, *after,
                                from > 0 ? fmt::format(" ({:+.1f}%)", 100 * (to / from - 1)) : ""));
  }
  return {base.name, change, fails(change, false), next.skipped.empty() ? join(moves, "; ") : next.skipped};
}

}  // namespace

void compare_shaders(const Results& base, const Results& next, Comparison& comparison) {
  std::map<std::string, const CompiledShader*> unmatched;
  for (const CompiledShader& shader : next.shaders) unmatched[shader.name] = &shader;
  for (const CompiledShader& shader : base.shaders) {
    const auto match = unmatched.extract(shader.name);
    comparison.shaders.push_back(match ? compare_shader(shader, *match.mapped(), comparison.options.threshold)
                                       : Compared{shader.name, Change::missing, true, "not in the new file"});
  }
  for (const auto& [name, shader] : unmatched) {
    // Against a base with no shaders at all, nothing says that a spill is new.
    const std::uint64_t spills = base.shaders.empty() ? 0 : shader->spills.value_or(0);
    comparison.shaders.push_back(
        spills > 0 ? Compared{name, Change::spilling, true, fmt::format("new; spills {}", spills)}
                   : Compared{name, Change::added, false, shader->skipped});
  }
  for (const Compared& shader : comparison.shaders)
    enter_change(comparison.ledger, shader.name, shader.change, shader.fails, kinds::shader);
}

}  // namespace rainbench::reports
