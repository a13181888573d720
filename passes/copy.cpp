#include "kernels/copy/copy.h"

#include "passes/harness/image_pass.h"

namespace rainbench {
namespace {

class PreparedCopy : public PreparedImage {
 public:
  PreparedCopy(gpu::Headless& gpu, const Job& job, std::size_t set_count)
      : PreparedImage("copy", gpu, job, set_count) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    kernels::record_fastest_copy(recorder, sets.frames(set), format);
  }
};

std::vector<Expected> expect_same(const Job& job, const ReferenceRequest& request) {
  const reference::Canvas canvas = canvas_of(job, request);
  return one_stage(
      reference::paint("copy", canvas, [&](std::uint32_t x, std::uint32_t y) { return canvas.own(x, y); }));
}

}  // namespace

const Pass& copy_pass() {
  static const Pass pass{.name = "copy",
                         .summary = "the fastest copy of a frame",
                         .reads{.frame = true},
                         .implementations{{usual_variant,
                                           [](gpu::Headless& gpu, const Job& job, std::size_t sets) {
                                             return std::make_unique<PreparedCopy>(gpu, job, sets);
                                           }}},
                         .shaders{"copy_tuned", "copy_large", "copy_rgba8"},
                         .parameters = [](const Settings&) { return std::vector<Parameter>(); },
                         .workload = frame_workload,
                         .reference = expect_same};
  return pass;
}

std::vector<std::string> with_copy_shaders(std::vector<std::string> shaders) {
  shaders.insert(shaders.end(), copy_pass().shaders.begin(), copy_pass().shaders.end());
  return shaders;
}

}  // namespace rainbench
