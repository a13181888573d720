// Planning, with a made-up device. Nothing here starts a process.
#include "runner/plan/plan.h"

#include <gmock/gmock.h>

#include "support/error.h"

namespace rainbench {
namespace {

using testing::Contains, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::ThrowsMessage;

const reports::Context software{.device{.type = "software"}};
const reports::Context slow_gpu{.device{.type = "integrated"}, .write_speed = 5e9};
const reports::Context fast_gpu{.device{.type = "discrete"}, .write_speed = 1e12};

class Planning : public testing::Test {
 protected:
  Plan plan(const std::string& filter, const reports::Context& device = software) {
    Request loaded = request;
    if (!filter.empty()) loaded.filters.emplace_back(filter, "--filter");
    load_suite(loaded);
    return make_plan(loaded, [&] {
      ++openings;
      return device;
    });
  }

  void expect_refusal(const std::string& filter, const std::string& cause,
                      const reports::Context& device = software) {
    EXPECT_THAT([&] { plan(filter, device); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }

  Request request{.parts{.rows = true}};
  int openings = 0;
};

TEST_F(Planning, TheDeviceChoosesTheSuiteUnlessTheUserDoes) {
  EXPECT_EQ(plan("^copy", fast_gpu).context.suite, "full");
  EXPECT_EQ(plan("^copy", software).context.left_out, "");
  const Plan slow = plan("^copy", slow_gpu);
  EXPECT_THAT(slow.context.left_out, HasSubstr("5.0 GB/s"));
  EXPECT_THAT(job_words(slow.request), ElementsAre("--suite", "quick"));

  request.suite = Suite::full;
  const Plan named = plan("^copy", slow_gpu);
  EXPECT_EQ(named.context.left_out, "");
  EXPECT_THAT(names_of(named.rows), Contains("copy/tuned/3840x2160/rgba16f/cold"));
}

TEST_F(Planning, AListOfANamedSuiteOpensNoDevice) {
  request.list = true;
  plan("^copy");
  request.suite = Suite::quick;
  plan("^copy");
  EXPECT_EQ(openings, 1);
}

TEST_F(Planning, ARowBringsItsCeilingAndItsEntries) {
  request.budgets = {parse_budget("lens=1ms")};
  const Plan planned = plan("^lens/tuned/320x180/rgba16f/hot", slow_gpu);
  EXPECT_THAT(names_of(planned.rows_and_ceilings),
              ElementsAre("copy/tuned/320x180/rgba16f/hot", "lens/tuned/320x180/rgba16f/hot"));
  ASSERT_EQ(planned.context.open.size(), 2U);
  EXPECT_EQ(planned.context.open[0].kind, reports::kinds::budget);
  EXPECT_EQ(planned.context.open[1].kind, reports::kinds::row);
  expect_refusal("^blur", "matches no selected row", slow_gpu);
  expect_refusal("^lens", "say nothing about a GPU");

  request.expectations.skips = {Pattern("^lens", "")};
  EXPECT_THAT(names_of(plan("^lens/tuned/320x180/rgba16f/hot", slow_gpu).rows_and_ceilings),
              ElementsAre("lens/tuned/320x180/rgba16f/hot"));
}

TEST_F(Planning, ShardsPartitionOneSelection) {
  const Plan whole = plan("^blur");
  Words dealt;
  for (const std::uint32_t index : {1U, 2U, 3U}) {
    request.shard = {index, 3};
    const Plan shard = plan("^blur");
    EXPECT_EQ(shard.context.selection, whole.context.selection);
    extend(dealt, names_of(shard.rows));
  }
  EXPECT_THAT(dealt, testing::UnorderedElementsAreArray(names_of(whole.rows)));
  expect_refusal("^dispatch", "--shard 3/3 is empty");
}

TEST_F(Planning, EveryCaseKnowsItsPassAndARunDrawsThose) {
  request.parts = {.cases = true, .pictures = true};
  for (const Task& task : plan("", fast_gpu).cases) {
    EXPECT_TRUE(task.name.starts_with(task.pass != nullptr ? task.pass->name + '/' : "probe/")) << task.name;
    EXPECT_EQ(task.takes_settings, task.name.ends_with("/input")) << task.name;
  }
  const Plan planned = plan("^(lens|wetness|probe)/");
  ASSERT_THAT(names_of(planned.pictures), ElementsAre("lens/picture"));
  EXPECT_EQ(planned.pictures[0].picture().path, "lens.png");
}

TEST_F(Planning, ASweepHasOnePictureAValue) {
  request.options.sweeps = {{"edge", {"0.004", "0.008"}}};
  EXPECT_THAT(names_of(plan("^lens/.*320x180").pictures),
              ElementsAre("lens/tuned/320x180/rgba16f/cold/edge=0.004/picture",
                          "lens/tuned/320x180/rgba16f/cold/edge=0.008/picture"));
  expect_refusal("^blur", "no selected row reads edge");
  request.options.sweeps = {{"camera", {"0", "1"}}};
  expect_refusal("", "write colons");
}

TEST_F(Planning, AFitHasOneRowAndRefusesARangeBeforeItOpensADevice) {
  request.suite = Suite::full;
  request.fit = {.pass = "rain", .parameter = "count", .range{"10", "20"}, .budget = 500};
  const Plan planned = plan("", fast_gpu);
  EXPECT_THAT(names_of(planned.rows), ElementsAre("rain/tuned/1920x1080/rgba16f/1048576/cold"));
  EXPECT_THAT(planned.rows_and_ceilings, IsEmpty());
  EXPECT_EQ(planned.fit->row_at(15).name(), "rain/tuned/1920x1080/rgba16f/cold/count=15");

  request.fit->range = {"20", "10"};
  expect_refusal("", "LOW must be below HIGH", fast_gpu);
  EXPECT_EQ(openings, 1);
}

TEST_F(Planning, EveryRowReachesAWorkerAsItWasPlanned) {
  request.set = {"lens.edge=0.01"};
  request.options.sweeps = {{"snow.count", {"2^4"}}};
  request.options.sustain_seconds = 0.3;
  for (const std::optional<std::uint32_t> frames : {std::optional(2U), std::optional<std::uint32_t>()}) {
    request.frames = frames;
    const Plan planned = plan("");
    for (const bench::RowSpec& row : rows_of(planned.rows)) {
      const bench::RowSpec read = decode_row(encode_row(row), planned.request.options);
      EXPECT_EQ(read.name(), row.name());
      EXPECT_TRUE(read.same_job(row)) << row.name();
      EXPECT_EQ(std::tie(read.count, read.requested, read.play, read.sustain_seconds),
                std::tie(row.count, row.requested, row.play, row.sustain_seconds));
    }
  }
}

TEST(Loading, AWorkerTakesItsParentsConfigAndNotTheFile) {
  Request parent;
  parent.config = parse_config(R"({"edge": 0.01, "timeline": [{"time": 0.1, "pitch": 30}]})");
  Request worker{.config_file = "no such file"};
  load(worker, loaded_text(parent));
  EXPECT_EQ(config_json(worker.config), config_json(parent.config));
}

}  // namespace
}  // namespace rainbench
