#include "passes/inputs/sources.h"

#include <gmock/gmock.h>

#include <set>

#include "passes/tests/image_fixtures.h"
#include "reference/image/builtin.h"
#include "reference/numerics/storage.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class JobSources : public ImageFolderTest {
 protected:
  static Pass reading(InputsRead reads) {
    return {.reads = reads,
            .parameters = [](const Settings&) { return std::vector<Parameter>(); },
            .workload = [](const Settings&, Extent, Format) { return Workload{}; }};
  }

  [[nodiscard]] std::filesystem::path saved_depth(Extent extent, float metres = 5) const {
    write_depth(folder / "depth.exr", Plane(extent, metres));
    return folder / "depth.exr";
  }

  static constexpr Extent size{32, 16}, other_size{5, 3};
  const Pass everything = reading({true, true, true, true});
  const Pass frame_only = reading({.frame = true});
};

TEST_F(JobSources, GiveOnlyWhatThePassReads) {
  Sources sources;
  Scene scene = night_street(size);
  reference::quantise(scene.colour, Format::rgba8);
  const Job full = sources.job(everything, {{"a", "1"}}, size, Format::rgba8);
  EXPECT_EQ(*full.frame, scene.colour);
  EXPECT_EQ(*full.depth, scene.depth);
  EXPECT_EQ(full.pages->size(), 8);
  EXPECT_EQ(*full.streaks, builtin_streaks());
  EXPECT_EQ(full.settings.at("a"), "1");
  EXPECT_FALSE(sources.own_size());

  const Job bare = sources.job(reading({}), {}, size, Format::rgba8);
  EXPECT_FALSE(bare.frame || bare.depth || bare.pages || bare.streaks);
}

TEST_F(JobSources, ShareTheLatestFrameAndKeepNoOther) {
  Sources sources;
  const std::weak_ptr first = sources.job(frame_only, {}, size, Format::rgba16f).frame;
  EXPECT_EQ(sources.job(frame_only, {}, size, Format::rgba16f).frame, first.lock());
  EXPECT_EQ(sources.job(frame_only, {}, other_size, Format::rgba16f).frame->size(), other_size);
  EXPECT_TRUE(first.expired());
}

TEST_F(JobSources, LetThePassRefuseBeforeAnythingIsAllocated) {
  constexpr Extent beyond_any_memory{1U << 30, 1U << 30};
  Pass bad_name = frame_only, too_much = frame_only;
  bad_name.parameters = [](const Settings&) -> std::vector<Parameter> { throw InputError("name"); };
  too_much.workload = [](const Settings&, Extent, Format) -> Workload { throw InputError("work"); };
  EXPECT_EQ(refusal_of([&] { Sources().job(bad_name, {}, beyond_any_memory, Format::rgba8); }), "name");
  EXPECT_EQ(refusal_of([&] { Sources().job(too_much, {}, beyond_any_memory, Format::rgba8); }), "work");
}

TEST_F(JobSources, AnInputHasOnlyTheDepthThatComesWithIt) {
  Sources alone({.input = sample("rgb.png")});
  EXPECT_EQ(alone.own_size(), size);
  EXPECT_EQ(alone.job(everything, {}, size, Format::rgba16f).depth, nullptr);

  const Job job = Sources({.input = sample("rgb.png"), .depth = saved_depth(size)})
                      .job(everything, {}, other_size, Format::rgba16f);
  EXPECT_EQ(job.frame->size(), other_size);
  EXPECT_EQ(job.frame->at(0, 2), (Rgba{0, 0, 1, 1}));
  EXPECT_EQ(*job.depth, Plane(other_size, 5));
}

TEST_F(JobSources, RefuseADepthOfAnotherSize) {
  const auto names_both = AllOf(HasSubstr("depth.exr"), HasSubstr("5x3"), HasSubstr("32x16"));
  EXPECT_THAT(
      refusal_of([&] { return Sources({.input = sample("rgb.png"), .depth = saved_depth(other_size)}); }),
      names_both);
  Sources sources({.depth = saved_depth(other_size)});
  EXPECT_THAT(refusal_of([&] { sources.check_depth_fits(size); }), names_both);
}

TEST_F(JobSources, ResizeADepthToEachSizeOfTheBuiltInScene) {
  Sources sources({.depth = saved_depth(other_size)});
  for (const Extent extent : {size, other_size})
    EXPECT_EQ(*sources.job(everything, {}, extent, Format::rgba8).depth, Plane(extent, 5));
}

TEST_F(JobSources, WarnOnceForEachFormatThatClampsTheUsersColour) {
  std::vector<std::string> heard;
  const auto warn = [&](const std::string& text) { heard.push_back(text); };
  Sources({}, warn).job(frame_only, {}, size, Format::rgba8);
  write_colour(folder / "sun.exr", Image(size, {1e6F, 2, 0, 1}), Transfer::srgb);
  Sources sources({.input = folder / "sun.exr"}, warn);
  for (const Extent extent : {size, other_size}) {
    EXPECT_EQ(sources.job(frame_only, {}, extent, Format::rgba16f).frame->at(0, 0), (Rgba{65504, 2, 0, 1}));
    EXPECT_EQ(sources.job(frame_only, {}, extent, Format::rgba8).frame->at(0, 0), (Rgba{1, 1, 0, 1}));
  }
  EXPECT_THAT(heard,
              testing::ElementsAre(AllOf(HasSubstr("sun.exr"), HasSubstr("rgba16f")), HasSubstr("rgba8")));
}

TEST_F(JobSources, HashWhatIsReadAndNothingElse) {
  const auto hash_of = [&](const SourceFiles& files, const Pass& pass) {
    return Sources(files).input_hash(pass, size, Format::rgba16f);
  };
  const std::filesystem::path rgb = sample("rgb.png");
  const std::vector<std::string> all{hash_of({}, everything),
                                     hash_of({.input = rgb}, everything),
                                     hash_of({.input = rgb, .png = Transfer::linear}, everything),
                                     hash_of({.input = rgb, .depth = saved_depth(size, 3)}, everything),
                                     hash_of({.input = rgb, .depth = saved_depth(size, 2)}, everything),
                                     hash_of({.normals{rgb}}, everything),
                                     hash_of({.normals{rgb}, .green = Green::up}, everything),
                                     hash_of({.texture = rgb}, everything),
                                     Sources().input_hash(everything, other_size, Format::rgba16f),
                                     Sources().input_hash(everything, size, Format::rgba8)};
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
  EXPECT_EQ(hash_of({.input = sample("packed.tga")}, everything), all[1]);
  EXPECT_EQ(hash_of({.depth = saved_depth(size), .normals{rgb}}, frame_only), hash_of({}, frame_only));
}

}  // namespace
}  // namespace rainbench
