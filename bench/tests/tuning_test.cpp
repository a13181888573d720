#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "bench/tuning/climb.h"
#include "bench/tuning/tuner.h"

namespace rainbench::bench {
namespace {

using kernels::Shape;
using testing::HasSubstr;

const Shape usual_lens = kernels::find_tunable("lens_tuned").usual;
const Shape best_lens{8, {1, 2}, {4, 2}, 0};

// Each doubling away from `best_lens` costs 4 %, and so does any other band.
double lens_cost(const Shape& shape) {
  const auto apart = [](double one, double other) { return std::abs(std::log2(one / other)); };
  return 1 +
         0.04 * (apart(shape.tile().width, best_lens.tile().width) + apart(shape.pixels_each(), 2) +
                 apart(shape.patch_width, 8) + apart(shape.group_size(), 256) + (shape.band == 0 ? 0 : 1));
}

// Only the lens's shape matters on this device, unless a test says otherwise.
class MadeUpShapes : public TunedSides {
 public:
  void restart() override { seconds += 1; }
  void tune(const kernels::Tuning& tuning) override { tuning_ = tuning; }
  void open(const std::string& row, bool /*verify*/) override {
    seconds += 0.3;
    const auto lens = tuning_.shapes.find("lens_tuned");
    const Shape shape = lens == tuning_.shapes.end() ? usual_lens : lens->second;
    if (is_wrong(shape)) throw RowEnded(reports::Change::wrong, "made up");
    const bool draws_drops =
        row.starts_with("frame/") || (row.starts_with("lens/") && row.find("/dry/") == std::string::npos);
    ratio_ = (draws_drops && shape != usual_lens ? ratio(shape, row) : 1) * std::exp(bias * normal_(random_));
  }
  double sample(Side side) override {
    seconds += 0.005;
    return 100 * (side == Side::base ? 1 : ratio_) * std::exp(0.001 * normal_(random_));
  }

  Tuned run(double search_seconds = 1000) {
    return bench::tune(
        *this, rows_to_tune({.suite{.suite = Suite::full}}),
        {.gate{.threshold = 0.01, .now = [&] { return seconds; }}, .search_seconds = search_seconds});
  }

  std::function<double(const Shape&, const std::string&)> ratio = [](const Shape& shape, const std::string&) {
    return lens_cost(shape) / lens_cost(usual_lens);
  };
  std::function<bool(const Shape&)> is_wrong = [](const Shape&) { return false; };
  double bias = 0.001;
  double seconds = 0;

 private:
  kernels::Tuning tuning_;
  double ratio_ = 1;
  std::mt19937 random_{1};
  std::normal_distribution<double> normal_;
};

std::string lens_outcome(const Tuned& tuned) {
  return std::ranges::find(tuned.searches, "lens_tuned", &ShapeSearch::shader)->outcome;
}

TEST(Tuning, FindsTheBestShapeAndLeavesTheOthers) {
  const Tuned tuned = MadeUpShapes().run();
  ASSERT_EQ(tuned.tuning.shapes.size(), 1);
  EXPECT_EQ(lens_cost(tuned.tuning.shapes.at("lens_tuned")), 1);
  EXPECT_EQ(tuned.searches.size(), kernels::tunables().size());
  EXPECT_THAT(tuned.rows, testing::Contains(testing::Field(&GateRow::name, HasSubstr("/d32-reversed/"))));
  EXPECT_TRUE(tuned.faults.empty());
}

TEST(Tuning, KeepsNoShapeThatOnlyNoiseFavours) {
  MadeUpShapes device;
  device.ratio = [](const Shape&, const std::string&) { return 1; };
  device.bias = 0.005;
  for (int trial = 0; trial < 10; ++trial) EXPECT_TRUE(device.run().tuning.shapes.empty());
}

TEST(Tuning, DropsAShapeThatSlowsAnyRow) {
  for (const auto& [loser, outcome] :
       {std::pair("lens/tuned/3840x2160/rgba8", "lost on another row"),
        std::pair("frame/tuned/3840x2160/r11g11b10", "r11g11b10/1048576/cold may take 1.0")}) {
    MadeUpShapes device;
    device.ratio = [slow = loser](const Shape&, const std::string& row) {
      return row.starts_with(slow) ? 1.03 : 0.8;
    };
    const Tuned tuned = device.run();
    EXPECT_TRUE(tuned.tuning.shapes.empty());
    EXPECT_THAT(lens_outcome(tuned), HasSubstr(outcome));
  }
}

TEST(Tuning, ReportsAWrongShapeAndNeverKeepsIt) {
  MadeUpShapes device;
  device.is_wrong = [](const Shape& shape) { return shape.group_size() == 256; };
  const Tuned tuned = device.run();
  EXPECT_EQ(tuned.tuning.shapes.at("lens_tuned").group_size(), 128);
  EXPECT_THAT(tuned.faults, testing::Contains(HasSubstr("made up")));

  device.is_wrong = [](const Shape&) { return true; };
  EXPECT_THROW(device.run(), RowEnded);
}

TEST(Tuning, SaysWhenTimeEndedASearch) {
  const Tuned tuned = MadeUpShapes().run(3);
  EXPECT_TRUE(tuned.searches.front().cut_short);
  EXPECT_EQ(tuned.searches.front().tried, 2);
}

TEST(Tuning, EveryShaderHasShapesToTry) {
  for (const kernels::Tunable& tunable : kernels::tunables())
    EXPECT_GE(neighbours_of(tunable, tunable.usual).size(), 2) << tunable.name;
}

}  // namespace
}  // namespace rainbench::bench
