#include "reports/verdict/growth.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "reports/results/figures.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

Growth judge_figure(const Figure& figure, double base, double next, double threshold) {
  if (next == base) return Growth::same;
  if (figure.value == &CompiledShader::spills) return next > base ? Growth::spills : Growth::better;
  if (std::max(base, next) <= std::min(base, next) * (1 + threshold)) return Growth::same;
  const bool more_is_better = figure.value == &CompiledShader::occupancy;
  return (next > base) == more_is_better ? Growth::better : Growth::worse;
}

ComparedShader compare_shader(const CompiledShader& base, const CompiledShader& next, double threshold) {
  Growth growth = Growth::unjudged;
  std::vector<std::string> moves;
  for (const Figure& figure : shader_figures) {
    const std::optional<std::uint64_t> before = base.*figure.value;
    const std::optional<std::uint64_t> after = next.*figure.value;
    if (!before) continue;
    if (!after) {
      growth = Growth::missing;
      moves.push_back(fmt::format("no figure for {}", figure.name));
      continue;
    }
    const auto from = static_cast<double>(*before);
    const auto to = static_cast<double>(*after);
    growth = std::min(growth, judge_figure(figure, from, to, threshold));
    if (from == to) continue;
    moves.push_back(fmt::format("{} {} to {}{}", figure.name, *before, *after,
                                from > 0 ? fmt::format(" ({:+.1f}%)", 100 * (to / from - 1)) : ""));
  }
  return {base.name, growth, next.skipped.empty() ? join(moves, "; ") : next.skipped};
}

}  // namespace

std::string_view growth_name(Growth growth) {
  constexpr std::array names{"missing", "spilling", "worse", "better", "same", "new", "unjudged"};
  return names.at(static_cast<std::size_t>(growth));
}

std::vector<ComparedShader> compare_shaders(const Results& base, const Results& next, double threshold) {
  std::map<std::string, const CompiledShader*> unmatched;
  for (const CompiledShader& shader : next.shaders) unmatched[shader.name] = &shader;
  std::vector<ComparedShader> compared;
  for (const CompiledShader& shader : base.shaders) {
    const auto match = unmatched.extract(shader.name);
    compared.push_back(match ? compare_shader(shader, *match.mapped(), threshold)
                             : ComparedShader{shader.name, Growth::missing, "not in the new file"});
  }
  for (const auto& [name, shader] : unmatched) {
    // Against a base with no shaders at all, nothing says that a spill is new.
    const std::uint64_t spills = base.shaders.empty() ? 0 : shader->spills.value_or(0);
    compared.push_back(spills > 0
                           ? ComparedShader{name, Growth::spills, fmt::format("new; spills {}", spills)}
                           : ComparedShader{name, Growth::added, shader->skipped});
  }
  return compared;
}

}  // namespace rainbench::reports
