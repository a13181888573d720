// What a frame records, and what it refuses.
#include <stdexcept>
#include <numeric>

#include "kernels/common/dispatch.h"
#include "kernels/tests/frame_loop.h"

namespace rainbench::kernels {
namespace {

TEST_F(FrameLoop, AnIdleStageRecordsNothing) {
  const Frame effects = load();
  const auto shaders_of = [&](bool rain, bool splash, bool lens) {
    const FrameParams params{.rain{.count = rain ? 9U : 0U},
                             .splash{.age = splash ? 1.0 : 9.0},
                             .lens{.wetness = lens ? 1.0 : 0.0}};
    EXPECT_EQ(changes_nothing(params), !rain && !splash && !lens);
    std::string names;
    headless.record([&](gpu::Recorder& recorder) {
      recorder.state().observer = [&](const gpu::Pipeline& pipeline) { names += pipeline.name() + ' '; };
      effects.record(recorder, frames(), {}, params);
    });
    return names;
  };
  const std::string rain = "particles_list streaks_draw_particles ";
  EXPECT_EQ(shaders_of(false, false, false), "copy_rgba8 ");
  EXPECT_EQ(shaders_of(true, false, false), rain);
  EXPECT_EQ(shaders_of(false, true, false), "splash_tuned ");
  EXPECT_EQ(shaders_of(false, false, true), "blur_tuned lens_tuned ");
  EXPECT_EQ(shaders_of(true, true, false), rain + "splash_tuned ");
  EXPECT_EQ(shaders_of(true, false, true), "particles_list streaks_draw_blur lens_tuned ");
  EXPECT_EQ(shaders_of(false, true, true), "splash_blur lens_tuned ");
  finish();
}

TEST_F(FrameLoop, ListingEarlyMovesADispatchAndChangesNoPicture) {
  const Frame effects = load();
  const FrameParams params{.rain{.radius = 0.1, .count = 600, .sight = 4, .ceiling = 4, .fov = 150},
                           .splash{.age = 9}};
  FrameParams other = params;
  other.rain.time = 1;
  std::vector<std::uint32_t> rows(room.height);
  std::iota(rows.begin(), rows.end(), 0);
  const auto drawn = [&](const FrameParams* listed) {
    if (listed != nullptr)
      frame([&](gpu::Recorder& recorder) { effects.record_lists(recorder, room, *listed); });
    gpu::Activity activity =
        frame([&](gpu::Recorder& recorder) { effects.record(recorder, frames(), {}, params); });
    finish();
    const gpu::Buffer texels(headless.device(), 4 * room.pixels());
    headless.run([&](gpu::Recorder& recorder) { recorder.copy_rows(*output, rows, texels); });
    return std::pair(headless.download(texels), activity.calls["vkCmdDispatch"]);
  };
  const auto usual = drawn(nullptr);
  EXPECT_THAT(usual.first, testing::Contains(testing::Ne(std::byte{0})));
  EXPECT_EQ(drawn(&params), std::pair(usual.first, usual.second - 1));
  EXPECT_EQ(drawn(&other), usual) << "lists that were made for another frame are thrown away";
  EXPECT_EQ(drawn(nullptr), usual);
}

TEST_F(FrameLoop, OneImageIsRefusedInAnyWeatherAndAnInputInPlaceMustBeWritable) {
  const Frame effects = load();
  const Frames one{output->view(), output->view()};
  const FrameParams idle{.rain{.count = 0}, .splash{.age = 9}, .lens{.wetness = 0}};
  gpu::Activity activity = frame([&](gpu::Recorder& recorder) {
    const auto refused = ThrowsMessage<gpu::Error>(HasSubstr("give two images"));
    for (const FrameParams& params : {heaviest, idle}) {
      EXPECT_THAT([&] { effects.record_in_place(recorder, one, {}, params); }, refused);
      EXPECT_THAT([&] { effects.record(recorder, one, {}, params); }, refused);
    }
    Frames two{spare->view(), output->view()};
    two.input.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const auto blames_input = ThrowsMessage<gpu::Error>(HasSubstr("the input is an output too"));
    EXPECT_THAT([&] { effects.record_in_place(recorder, two, {}, idle); }, blames_input);
    EXPECT_THAT([&] { frame_size({two.input, spare->view()}, Variant::tuned); }, blames_input);
  });
  EXPECT_EQ(activity.calls["vkCmdDispatch"], 0);
  finish();
}

TEST_F(FrameLoop, ARefusedFrameNamesTheCauseAndRecordsNothing) {
  const Frame effects = load();
  const Frame plain = load(room, Variant::plain);
  const auto expect_refused = [&](const Frame& kernel, const Frames& images, const Depth& hiding,
                                  const FrameParams& params, const char* cause) {
    gpu::Activity activity = frame([&](gpu::Recorder& recorder) {
      EXPECT_THAT([&] { kernel.record(recorder, images, hiding, params); },
                  ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
    });
    EXPECT_EQ(activity.calls["vkCmdDispatch"], 0) << cause;
  };
  FrameParams params = heaviest;
  expect_refused(effects, frames(Extent{21, 9}), {}, params, "21x9 does not fit an image of 20x340");
  expect_refused(effects, frames(Extent{}), {}, params, "0x0 does not fit");
  expect_refused(plain, frames(Extent{9, 9}), {}, params, "only the tuned variant");
  expect_refused(effects, frames(), depth->view(), params, "need a depth_range");
  Frames read_only = frames();
  read_only.output.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  expect_refused(effects, read_only, {}, params, "VK_IMAGE_LAYOUT_GENERAL");
  params.rain.depth_range = {5, 5};
  expect_refused(effects, frames(), depth->view(), params, "not the two planes");
  params.lens.wetness = 2;
  expect_refused(effects, frames(), {}, params, "wetness=2 is out of range");
  finish();
}

}  // namespace
}  // namespace rainbench::kernels
