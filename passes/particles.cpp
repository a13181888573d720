#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

class PreparedParticles : public PreparedFilter<kernels::Particles, ParticleParams> {
 public:
  using PreparedFilter::PreparedFilter;

  std::vector<std::string> notes() override { return streak_notes(headless, kernel(0).painter(), params); }
};

Pass particle_pass(const std::string& name, const std::string& summary, const ParticleParams& defaults,
                   const std::string& technique = "", const std::vector<DepthBuffer>& depth_rows = {}) {
  const auto make = [](const PreparedParticles::Making& from) {
    return kernels::Particles(from.setup, from.job.frame->size(), from.params, from.variant);
  };
  return {.name = name,
          .summary = summary,
          .reads{.frame = true, .depth = true},
          .has_scratch = true,
          .rows{.technique = technique, .depth_buffers = depth_rows},
          .implementations = plain_tuned_and_in_place(
              PreparedParticles::preparing<PreparedParticles>({name, make, defaults})),
          .shaders = streak_shaders(kernels::region_shaders),
          .parameters = parameters_of(defaults),
          .workload =
              [=](const Settings& settings, Extent size, Format format) {
                return streak_workload(with_settings(defaults, settings), size, format);
              },
          .particles = [=](const Settings& settings) { return with_settings(defaults, settings); },
          .reference =
              [=](const Job& job, const ReferenceRequest& request) {
                return one_stage(reference::particles(canvas_of(job, request), depth_of(job),
                                                      with_settings(defaults, job.settings)));
              }};
}

}  // namespace

Pass rain_pass() {
  return particle_pass("rain", "slanted streaks, in regions that follow the camera", {}, "regions",
                       {{DepthFormat::d32, true}, {DepthFormat::d24, false}, {DepthFormat::d16, false}});
}

Pass snow_pass() {
  return particle_pass("snow", "drifting flakes, in regions that follow the camera", snow_params());
}

}  // namespace rainbench
