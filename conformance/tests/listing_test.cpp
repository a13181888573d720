#include <bit>
#include <cstring>
#include <set>

#include "conformance/tests/fixture.h"
#include "kernels/emitter/spawner.h"
#include "kernels/streaks/list_plan.h"
#include "kernels/streaks/view_constants.h"

namespace rainbench::conformance {
namespace {

using Listing = OnDevice;

// Their bins number over 2^25. A case would need 6 GiB for its images, so this only lists.
TEST_F(Listing, EveryBinOfTheLargestFrameGetsEachStreakThatCoversIt) {
  if (gpu().info().limits.loop_iterations) GTEST_SKIP() << "this device ends long loops";
  constexpr std::uint32_t streaks = 65, capacity = 8, count_spacing = 8;
  constexpr Extent size{max_side, max_side};
  const Extent bins = kernels::bins_in(size);

  // `Source` of spawn.glsl. All particles are halfway down, 0.6 m in front of the camera.
  struct Source {
    kernels::Float3 velocity{0, -1, 0};
    std::uint32_t clock = 1U << 31;
    kernels::Float3 camera{0, 0.5F, -0.6F};
    float life = 1;
    kernels::Float3 heading{0, -1, 0};
    float ceiling = 1;
    kernels::Spawner::Stretch fresh;
    float sight = 2;
    std::uint32_t count = streaks;
  };
  kernels::ViewConstants push = kernels::view_constants({.radius = 0.1, .fov = 10}, size);
  push.source = std::bit_cast<decltype(push.source)>(Source{});
  push.own = kernels::Strips{capacity, bins.height}.word(0);

  gpu::Device& device = gpu().device();
  const gpu::Buffer ring(device, streaks * sizeof(kernels::Spawn));
  const gpu::Buffer lists(device, (bins.pixels() + 1) * capacity * sizeof(std::uint32_t));
  const gpu::Buffer counts(device, (2 + bins.pixels() * count_spacing) * sizeof(std::uint32_t));
  gpu().run([&](gpu::Recorder& recorder) {
    recorder.fill(ring, 0);
    recorder.fill(counts, 0);
    recorder.dispatch(device.pipeline("emitter_list"),
                      {gpu::storage(ring), gpu::storage(ring), gpu::storage(lists), gpu::storage(counts)},
                      push, {streaks});
  });

  const std::vector<std::byte> bytes = gpu().download(counts);
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  std::set<std::uint32_t> lengths;
  for (std::size_t bin = 0; bin < bins.pixels(); ++bin) lengths.insert(words[2 + bin * count_spacing]);
  EXPECT_EQ(lengths, std::set{streaks});
}

}  // namespace
}  // namespace rainbench::conformance
