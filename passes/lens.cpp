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

using PreparedLens = PreparedFilter<kernels::Lens, LensParams>;

kernels::Lens make_lens(const PreparedLens::Making& from) {
  return {from.setup, from.job.frame->size(), from.job.format, from.variant};
}

}  // namespace

Pass lens_pass() {
  return {.name = "lens",
          .summary = "soft drops on the player's glasses, with their blur",
          .reads{.frame = true},
          .has_scratch = true,
          .rows{.labels{{"dry", {{"wetness", "0"}}}}},
          .implementations = plain_tuned_and_in_place(PreparedLens::preparing({"lens", make_lens})),
          .shaders = with_copy_shaders({"blur_plain", "lens_plain", "blur_tuned", "lens_tuned"}),
          .parameters = parameters_of<LensParams>(),
          .workload = lens_workload,
          .reference = expect_lens};
}

}  // namespace rainbench
