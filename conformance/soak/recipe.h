#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "conformance/inputs.h"
#include "passes/harness/pass.h"
#include "reference/depth_buffer.h"

namespace rainbench::conformance {

enum class Limits { own, small_buffers, short_loops, few_registers };

// A job in so few words that a command line can hold it. Its inputs are made from `noise`.
struct Recipe {
  const Pass* pass = nullptr;
  std::string variant;
  Settings settings;
  Extent size{1, 1};
  Format format = Format::rgba16f;
  Content content = Content::noise;
  std::uint32_t noise = 0;
  std::uint32_t depth_metres = 0;  // the farthest of a depth of noise; 0 hides nothing
  std::optional<DepthBuffer> depth_buffer;
  std::optional<Extent> texture;  // of the normal maps or streaks; without it, the run's own
  std::uint32_t pages = 1;
  std::optional<Extent> shelter;  // of heights of noise around the camera's
  std::uint32_t timeline_entries = 0;
  std::optional<Extent> margin;  // by which the images are larger than the frame
  std::uint32_t frames = 1;      // that one kernel draws; the last is judged
  Limits limits = Limits::own;

  [[nodiscard]] std::string kernel() const { return pass->name + '/' + variant; }
};

// "lens/tuned @size=320x180 @format=rgba8 opacity=0.04". What has its default is left out.
std::string to_string(const Recipe& recipe);

// Throws InputError, also for a job that the pass refuses.
Recipe parse_recipe(std::string_view text);

// Throws InputError if the pass refuses the job.
Workload workload_of(const Recipe& recipe);

// The case that stands for a kernel's jobs in the results.
inline std::string soak_case(const std::string& kernel) { return kernel + "/soak"; }

}  // namespace rainbench::conformance
