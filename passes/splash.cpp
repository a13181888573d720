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

std::unique_ptr<Prepared> prepare_splash(gpu::Headless& gpu, const Job& job, Variant variant,
                                         std::size_t sets) {
  return std::make_unique<PreparedFilter<kernels::Splash, SplashParams>>(
      "splash", gpu, job, sets, [&](gpu::Recorder& setup, const auto&...) {
        return kernels::Splash(setup, texels_of(*job.pages), job.pages->front().size(), variant, job.format);
      });
}

}  // namespace

Pass splash_pass() {
  return {.name = "splash",
          .summary = "droplets from a normal map, red edges and a burst, when the player is hit",
          .reads{.frame = true, .pages = true},
          .implementations = plain_and_tuned(prepare_splash),
          .shaders = with_copy_shaders({"splash_plain", "splash_tuned"}),
          .parameters = parameters_of<SplashParams>(),
          .workload = frame_workload,
          .reference = expect_splash};
}

}  // namespace rainbench
