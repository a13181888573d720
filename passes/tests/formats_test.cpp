// What an engine's own views may lack, and the harness's images never do.
#include <gmock/gmock.h>

#include "kernels/copy/copy.h"
#include "kernels/headless/headless.h"
#include "passes/harness/image_pass.h"
#include "passes/inputs/sources.h"

namespace rainbench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class SrgbViews : public testing::Test {
 protected:
  void copy() {
    gpu.run([&](gpu::Recorder& recorder) { kernels::record_fastest_copy(recorder, frames, job.format); });
  }

  gpu::Headless gpu{gpu::HeadlessOptions{}};
  const Job job = Sources().job(copy_pass(), {}, {40, 24}, Format::srgb8);
  const FrameSets sets{gpu, job, 1};
  kernels::Frames frames = sets.frames(0);
};

TEST_F(SrgbViews, AnInputWithoutItsUnormViewIsDecodedAndEncodedToTheSameCodes) {
  frames.input.unorm_view = VK_NULL_HANDLE;
  copy();
  EXPECT_EQ(to_image(read_image(gpu, "copy", *sets.outputs().front(), job.format, {})), *job.frame);
}

TEST_F(SrgbViews, AnOutputWithoutItsUnormViewIsRefused) {
  frames.output.unorm_view = VK_NULL_HANDLE;
  EXPECT_THAT([&] { copy(); }, ThrowsMessage<gpu::Error>(HasSubstr("unorm_view")));
}

TEST_F(SrgbViews, OneDispatchCannotWriteThemBesideLinearOnes) {
  const auto mixed = [&](gpu::Recorder& recorder) {
    const gpu::Image linear(recorder, {3, 2}, VK_FORMAT_R8G8B8A8_UNORM);
    recorder.dispatch(recorder.device().pipeline("blur_tuned"),
                      {gpu::sampled(frames.input), gpu::storage(frames.output), gpu::storage(linear.view())},
                      frames.input.size, gpu::each_pixel(frames.input.size));
  };
  EXPECT_THAT([&] { gpu.run(mixed); }, ThrowsMessage<gpu::Error>(HasSubstr("the same format")));
}

}  // namespace
}  // namespace rainbench
