#include "reference/lens.h"

#include "kernels/lens/lens.h"
#include "passes/catalogue.h"
#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

Workload lens_workload(const Settings& settings, Extent size, Format format) {
  Workload workload = frame_workload(settings, size, format);
  if (with_settings(LensParams{}, settings).wetness > 0) {
    const Workload blur = blur_workload({}, size, format);
    workload.bytes_read += blur.bytes_read;
    workload.bytes_written += blur.bytes_written;
    workload.set_bytes += blur.bytes_written;
  }
  return workload;
}

std::vector<Expected> expect_lens(const Job& job, const ReferenceRequest& request) {
  return one_stage(reference::lens(canvas_of(job, request), with_settings(LensParams{}, job.settings)));
}

std::unique_ptr<Prepared> prepare_lens(gpu::Headless& gpu, const Job& job, Variant variant,
                                       std::size_t sets) {
  return std::make_unique<PreparedFilter<kernels::Lens, LensParams>>(
      "lens", gpu, job, sets, [&](gpu::Recorder& setup, const auto&...) {
        return kernels::Lens(setup, job.frame->size(), job.format, variant);
      });
}

}  // namespace

Pass lens_pass() {
  return {.name = "lens",
          .summary = "soft drops on the player's glasses, with their blur",
          .reads{.frame = true},
          .has_scratch = true,
          .rows{.labels{{"dry", {{"wetness", "0"}}}}},
          .implementations = plain_tuned_and_in_place(prepare_lens),
          .shaders = with_copy_shaders({"blur_plain", "lens_plain", "blur_tuned", "lens_tuned"}),
          .parameters = parameters_of<LensParams>(),
          .workload = lens_workload,
          .reference = expect_lens};
}

}  // namespace rainbench
