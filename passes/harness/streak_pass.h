#pragma once

#include "passes/harness/image_pass.h"

// What the passes that draw particles share.
namespace rainbench {

// Throws InputError for a draw that is too large.
Workload streak_workload(const ParticleParams& params, Extent size, Format format);

std::vector<std::string> streak_notes(gpu::Headless& gpu, const kernels::StreakPainter& painter,
                                      const ParticleParams& params);

std::vector<std::string> streak_shaders(const kernels::StreakShaders& own,
                                        std::vector<std::string> more = {});

}  // namespace rainbench
