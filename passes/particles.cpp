#include "kernels/particles/particles.h"

#include "passes/catalogue.h"
#include "passes/harness/streak_pass.h"
#include "reference/regions.h"

namespace rainbench {
namespace {

class PreparedParticles : public PreparedImage {
 public:
  PreparedParticles(const std::string& name, const ParticleParams& params, gpu::Headless& gpu, const Job& job,
                    Variant variant, std::size_t set_count)
      : PreparedImage(name, gpu, job, set_count),
        params_(params),
        kernel_(set_up(gpu, [&](gpu::Recorder& setup) {
          return kernels::Particles(setup, job.frame->size(), params, variant);
        })) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    kernel_.record(recorder, sets.frames(set), sets.depth(set), params_);
  }

  std::vector<std::string> notes() override { return streak_notes(headless, kernel_.painter(), params_); }

 private:
  ParticleParams params_;
  kernels::Particles kernel_;
};

Pass particle_pass(const std::string& name, const std::string& summary, const ParticleParams& defaults) {
  return {.name = name,
          .summary = summary,
          .reads{.frame = true, .depth = true},
          .shaders = streak_shaders("particles"),
          .parameters = parameters_of(defaults),
          .workload =
              [=](const Settings& settings, Extent size, Format format) {
                return streak_workload(with_settings(defaults, settings), size, format);
              },
          .reference =
              [=](const Job& job, const ReferenceRequest& request) {
                return one_stage(reference::particles(canvas_of(job, request), job.depth.get(),
                                                      with_settings(defaults, job.settings)));
              },
          .prepare =
              [=](gpu::Headless& gpu, const Job& job, Variant variant, std::size_t sets) {
                return std::make_unique<PreparedParticles>(name, with_settings(defaults, job.settings), gpu,
                                                           job, variant, sets);
              }};
}

}  // namespace

Pass rain_pass() { return particle_pass("rain", "slanted streaks, in regions that follow the camera", {}); }

Pass snow_pass() {
  return particle_pass("snow", "drifting flakes, in regions that follow the camera", snow_params());
}

}  // namespace rainbench
