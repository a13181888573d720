#include "reference/splash.h"

#include "kernels/splash/splash.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

std::vector<Expected> expect_splash(const Job& job, const ReferenceRequest& request) {
  return one_stage(
      reference::splash(canvas_of(job, request), *job.pages, with_settings(SplashParams{}, job.settings)));
}

class PreparedSplash : public PreparedFilter<kernels::Splash, SplashParams> {
 public:
  PreparedSplash(gpu::Headless& gpu, const Job& job, Variant variant, std::size_t set_count)
      : PreparedFilter("splash", gpu, job, set_count, [&](gpu::Recorder& setup, const auto&...) {
          return kernels::Splash(setup, texels_of(*job.pages), job.pages->front().size(), variant,
                                 job.format);
        }) {}

  PreparedSplash(const PreparedSplash& model, const Job& job, std::size_t set_count)
      : PreparedFilter("splash", model.headless, job, set_count,
                       [&](const auto&...) { return model.kernel(0); }) {}

  [[nodiscard]] std::unique_ptr<Prepared> twin(const Job& job, std::size_t set_count) const override {
    return std::make_unique<PreparedSplash>(*this, job, set_count);
  }
};

}  // namespace

Pass splash_pass() {
  return {.name = "splash",
          .summary = "droplets from a normal map, red edges and a burst, when the player is hit",
          .reads{.frame = true, .pages = true},
          .implementations = plain_and_tuned(prepare_as<PreparedSplash>),
          .shaders = with_copy_shaders({"splash_plain", "splash_tuned"}),
          .parameters = parameters_of<SplashParams>(),
          .workload = frame_workload,
          .reference = expect_splash};
}

}  // namespace rainbench
