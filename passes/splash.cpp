#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

std::vector<Expected> expect_splash(const Job& job, const ReferenceRequest& request) {
  return one_stage(
      reference::splash(canvas_of(job, request), *job.pages, with_settings(SplashParams{}, job.settings)));
}

using PreparedSplash = PreparedFilter<kernels::Splash, SplashParams>;

kernels::Splash make_splash(const PreparedSplash::Making& from) {
  if (from.like != nullptr) return *from.like;
  return {from.setup, texels_of(*from.job.pages), from.job.pages->front().size(), from.variant,
          from.job.format};
}

}  // namespace

Pass splash_pass() {
  return {.name = "splash",
          .summary = "droplets from a normal map, red edges and a burst, when the player is hit",
          .reads{.frame = true, .pages = true},
          .implementations = plain_and_tuned(PreparedSplash::preparing({"splash", make_splash})),
          .shaders = with_copy_shaders({"splash_plain", "splash_tuned"}),
          .parameters = parameters_of<SplashParams>(),
          .workload = frame_workload,
          .reference = expect_splash};
}

}  // namespace rainbench
