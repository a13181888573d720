#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/case.h"
#include "conformance/dice.h"
#include "kernels/gpu/device_info.h"
#include "reference/params/formats.h"

namespace rainbench::conformance {

enum class Content {
  scene,     // the built-in scene, or the user's frame, with its depth
  noise,     // with a depth of noise
  open,      // noise that hides nothing
  extreme,   // from the format's least float to its largest
  negative,  // of both signs
  dark,      // noise near black
};

// A texel of each size. They do for what depends on no more of a format than that, such as the edges of
// tiles.
inline std::vector<Format> both_texel_sizes() { return {Format::rgba16f, Format::rgba8}; }

// A job as data. It becomes a case against the reference for each variant and format:
// PASS/VARIANT/SIZE/FORMAT/LABEL for an image, and PASS/VARIANT/LABEL for a table.
struct Scenario {
  std::string label;
  std::string settings;  // "wetness=0.5 edge=0.002"
  Extent size{131, 97};
  Content content = Content::noise;
  std::vector<Format> formats{Format::rgba16f};
  Suite suite = Suite::quick;  // the smallest that has it
  std::function<void(Job&, Dice&)> adjust;
  std::function<void(gpu::DeviceLimits&)> lower_limits;
  std::vector<std::string> later;  // the settings of further frames, which the same kernel draws
  bool requested = false;          // the user's own job
  bool random = false;             // its size and everything else come from the seed
};
using Scenarios = std::vector<Scenario>;

// What any pass gets from its description alone.
Scenarios generic_scenarios(const Pass& pass, const SuiteOptions& options, const Sources& sources);

// The corners of particular passes. Each is empty for a pass that it does not know.
Scenarios screen_scenarios(std::string_view pass);
Scenarios particle_scenarios(std::string_view pass);
Scenarios engine_view_scenarios(std::string_view pass);
Scenarios wetness_scenarios(std::string_view pass);

// Parameters from the pass's ranges and inputs of noise: cheap, accepted, and with something to see.
Job random_job(const Pass& pass, Format format, Dice& dice, std::optional<InputsRead> inputs = {});

void add_reference_cases(Cases& cases, const SuiteOptions& options, const Sources& sources);
void add_smaller_frame_cases(Cases& cases, const SuiteOptions& options);

}  // namespace rainbench::conformance
