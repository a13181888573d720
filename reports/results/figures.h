#pragma once

#include <array>
#include <string_view>

#include "reports/results/results.h"

// The statistics that most compilers give, each under a name of its own.
namespace rainbench::reports {

struct Figure {
  const char* name;
  std::optional<std::uint64_t> CompiledShader::* value;
};

inline constexpr std::array shader_figures{
    Figure{"instructions", &CompiledShader::instructions}, Figure{"registers", &CompiledShader::registers},
    Figure{"spills", &CompiledShader::spills}, Figure{"occupancy", &CompiledShader::occupancy}};

// Fills in those that a driver of this name is known to give.
CompiledShader with_figures(CompiledShader shader, std::string_view driver);

}  // namespace rainbench::reports
