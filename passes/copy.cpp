#include "kernels/copy/copy.h"

#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

struct NoParams {};
Fields fields(NoParams& /*params*/) { return {}; }

struct Copy {
  Format format;

  void record(gpu::Recorder& recorder, const kernels::Frames& frames, NoParams /*params*/) const {
    kernels::record_fastest_copy(recorder, frames, format);
  }
};
using PreparedCopy = PreparedFilter<Copy, NoParams>;

Copy make_copy(const PreparedCopy::Making& from) { return {from.job.format}; }

std::vector<Expected> expect_same(const Job& job, const ReferenceRequest& request) {
  const reference::Canvas canvas = canvas_of(job, request);
  return one_stage(
      reference::paint("copy", canvas, [&](std::uint32_t x, std::uint32_t y) { return canvas.own(x, y); }));
}

}  // namespace

const Pass& copy_pass() {
  static const Pass pass{
      .name = "copy",
      .summary = "the fastest copy of a frame",
      .reads{.frame = true},
      .implementations{plain_and_tuned(PreparedCopy::preparing({"copy", make_copy})).back()},
      .shaders{"copy_tuned", "copy_large", "copy_rgba8"},
      .parameters = parameters_of<NoParams>(),
      .workload = frame_workload,
      .reference = expect_same};
  return pass;
}

std::vector<std::string> with_copy_shaders(std::vector<std::string> shaders) {
  extend(shaders, copy_pass().shaders);
  return shaders;
}

}  // namespace rainbench
