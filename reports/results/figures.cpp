#include "reports/results/figures.h"

#include "support/text.h"

namespace rainbench::reports {
namespace {

// One name means different things to different drivers, so a driver that is not listed gets no figures.
struct Dialect {
  std::string_view driver;
  std::array<std::string_view, shader_figures.size()> sums;  // of its statistics, for each figure
};

constexpr std::array dialects{
    Dialect{"radv", {"Instructions", "VGPRs", "Spilled VGPRs + Spilled SGPRs", "Subgroups per SIMD"}},
    Dialect{"turnip Mesa driver", {"Instruction Count", "Registers used", "STP Count", "Max Waves Per Core"}},
    Dialect{"panvk", {"Instructions", "Registers used", "Spills", "Threads"}},
    // Its count of spills leaves out the arrays that it keeps in the same memory.
    Dialect{"V3DV Mesa", {"Instruction Count", "", "Spill Size", "Thread Count"}},
    Dialect{"NVK", {"Instruction count", "Number of GPRs", "Spills to memory", "Max warps/SM"}},
    Dialect{"NVIDIA", {"", "Register Count", "", ""}},
};

std::optional<std::uint64_t> sum_of(const std::map<std::string, double>& statistics, std::string_view sum) {
  std::uint64_t total = 0;
  for (const std::string& name : split(sum, '+')) {
    const auto told = statistics.find(name);
    const bool is_a_count = told != statistics.end() && told->second >= 0 && told->second <= UINT32_MAX;
    if (!is_a_count) return std::nullopt;
    total += static_cast<std::uint64_t>(told->second);
  }
  return total;
}

}  // namespace

CompiledShader with_figures(CompiledShader shader, std::string_view driver) {
  const auto* dialect = std::ranges::find(dialects, driver, &Dialect::driver);
  for (std::size_t i = 0; dialect != dialects.end() && i < shader_figures.size(); ++i)
    shader.*shader_figures[i].value = sum_of(shader.statistics, dialect->sums[i]);
  return shader;
}

}  // namespace rainbench::reports
