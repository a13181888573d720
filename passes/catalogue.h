#pragma once

#include "passes/harness/pass.h"

// Each pass's description, from the file of its name.
namespace rainbench {

inline constexpr std::size_t most_own_passes = 64;

Pass blur_pass();
Pass lens_pass();
Pass wetness_pass();
Pass splash_pass();
Pass positions_pass();
Pass rain_pass();
Pass snow_pass();
Pass sheets_pass();
Pass emitter_pass();
Pass frame_pass();

// Whether rows or cases of ours start with this name.
bool is_one_of_ours(std::string_view name);

// The kind decides the other parameters' defaults.
ParticleParams position_params(const Settings& settings);
Workload blur_workload(const Settings& settings, Extent size, Format format);

}  // namespace rainbench
