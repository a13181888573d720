#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "bench/gate/rounds.h"

namespace rainbench::bench {
namespace {

using reports::Change;

// Noise is given as standard deviations of the logarithm of a time.
struct Machine {
  bool software = false;
  double process_bias = 0;
  double sample_noise = 0;
  double stall_chance = 0;  // of a sample that takes up to three times as long
  double wander = 0;        // of the speed that both sides share, from one sample to the next
  double sample_seconds = 0;
  double start_seconds = 0;
};

constexpr Machine quiet_gpu{false, 0.0012, 0.001, 0.01, 0.0002, 0.007, 1.5};
constexpr Machine shared_cpu{true, 0.04, 0.1, 0.1, 0.03, 0.015, 1};

// Row "0" is `ratio` times slower on the new side.
class SimulatedSides : public Sides {
 public:
  SimulatedSides(const Machine& machine, double ratio, std::uint32_t seed)
      : machine_(machine), ratio_(ratio), random_(seed) {}

  void restart() override {
    seconds += machine_.start_seconds;
    ++restarts;
  }

  void open(const std::string& row, bool verify) override {
    verified[row] += verify ? 1 : 0;
    if (obstacles.contains(row)) throw RowEnded(obstacles[row], "made up");
    for (double& level : levels_) level = machine_.process_bias * normal_(random_);
    if (row == "0") levels_[1] += std::log(ratio_);
    seconds += 0.1;
  }

  double sample(Side side) override {
    order += side == Side::base ? 'b' : 'n';
    seconds += machine_.sample_seconds;
    shared_ += machine_.wander * normal_(random_);
    const double stall = uniform_(random_) < machine_.stall_chance ? 1 + 2 * uniform_(random_) : 1;
    const double level = levels_[static_cast<std::size_t>(side)];
    return 100 * stall * std::exp(shared_ + level + machine_.sample_noise * normal_(random_));
  }

  std::vector<GateRow> gate(std::size_t rows, double threshold = 0.05, double cap_seconds = 60) {
    std::vector<std::string> names(rows);
    for (std::size_t row = 0; row < rows; ++row) names[row] = std::to_string(row);
    return run_gate(*this, names,
                    {.threshold = threshold,
                     .software = machine_.software,
                     .cap_seconds = cap_seconds,
                     .seed = static_cast<std::uint32_t>(random_()),
                     .now = [&] { return seconds; }});
  }

  double seconds = 0;
  int restarts = 0;
  std::string order;
  std::map<std::string, int> verified;
  std::map<std::string, Change> obstacles;

 private:
  Machine machine_;
  double ratio_;
  std::mt19937 random_;
  std::normal_distribution<double> normal_;
  std::uniform_real_distribution<double> uniform_;
  std::array<double, 2> levels_{};
  double shared_ = 0;
};

reports::Verdict verdict_on(const std::vector<GateRow>& rows, bool strict) {
  return gate_verdict(rows, reports::default_threshold, strict);
}

int alarms_in_100(const Machine& machine, double ratio, std::size_t rows, double threshold = 0.05) {
  int alarms = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    alarms += verdict_on(SimulatedSides(machine, ratio, seed).gate(rows, threshold), false).passed() ? 0 : 1;
  }
  return alarms;
}

TEST(GateRule, StudentQuantilesMatchTheTables) {
  EXPECT_NEAR(student_quantile(0.025, 1), 12.706, 0.001);
  EXPECT_NEAR(student_quantile(0.025, 4), 2.776, 0.001);
  EXPECT_NEAR(student_quantile(0.001, 5), 5.893, 0.001);
  EXPECT_NEAR(student_quantile(0.0005, 20), 3.850, 0.001);
}

TEST(GateRule, OnAGpuRaisesNoFalseAlarmAndCatchesSmallChanges) {
  EXPECT_EQ(alarms_in_100(quiet_gpu, 1, 30), 0);
  EXPECT_EQ(alarms_in_100(quiet_gpu, 1, 30, 0.01), 0);
  EXPECT_EQ(alarms_in_100(quiet_gpu, 1.1, 5), 100);
  EXPECT_EQ(alarms_in_100(quiet_gpu, 1.02, 5, 0.01), 100);
}

TEST(GateRule, OnASharedCpuRarelyCriesWolfAndCatchesAQuarter) {
  EXPECT_LE(alarms_in_100(shared_cpu, 1, 5), 1);
  EXPECT_LE(alarms_in_100(shared_cpu, 1, 30), 1);
  EXPECT_EQ(alarms_in_100(shared_cpu, 2, 5), 100);
  EXPECT_GE(alarms_in_100(shared_cpu, 1.25, 5), 98);
}

TEST(GateRule, SurvivesProcessesFarMoreBiasedThanItExpects) {
  Machine gpu = quiet_gpu;
  gpu.process_bias = 0.01;
  EXPECT_EQ(alarms_in_100(gpu, 1, 30), 0);
  EXPECT_GE(alarms_in_100(gpu, 1.1, 5), 99);
  Machine cpu = shared_cpu;
  cpu.process_bias = 0.08;
  EXPECT_LE(alarms_in_100(cpu, 1, 5), 5);
}

TEST(GateRule, OneRoundProvesNoChangeAndOneWildRoundInFiveHidesNothing) {
  const GateRule rule{.expected_bias = reports::expected_bias(true)};
  for (const double change : {0.7, -0.7}) {
    EXPECT_EQ(judge_rounds(std::array{Round(6, change)}, rule).change, Change::unsure);
  }
  const std::vector rounds{Round(6, 0.2), Round(6, -2.0), Round(6, 0.2), Round(6, 0.2), Round(6, 0.2)};
  EXPECT_EQ(judge_rounds(rounds, rule).change, Change::slower);
}

TEST(Gate, AClearCaseTakesOneRoundAndOnlyASuspectASecond) {
  SimulatedSides sides(quiet_gpu, 1.1, 1);
  const std::vector<GateRow> rows = sides.gate(5);
  EXPECT_EQ(sides.restarts, 1);
  EXPECT_EQ(rows[0].rounds.size(), 2U);
  EXPECT_EQ(rows[1].rounds.size(), 1U);
  EXPECT_EQ(sides.verified["0"], 1);
  EXPECT_LT(rows[0].judgement.ratio.low, 1.1);
  EXPECT_GT(rows[0].judgement.ratio.high, 1.1);
  EXPECT_EQ(verdict_on(rows, true).reason, "1 slower, 4 same");
}

TEST(Gate, EachSideLeadsHalfThePairsInAnOrderThatChanges) {
  const auto order_for = [](std::uint32_t seed) {
    SimulatedSides sides(quiet_gpu, 1, seed);
    sides.gate(1);
    return sides.order.substr(2);
  };
  std::string leaders;
  const std::string order = order_for(1);
  for (std::size_t pair = 0; pair < order.size(); pair += 2) leaders += order[pair];
  EXPECT_EQ(std::count(leaders.begin(), leaders.end(), 'b'), 3);
  EXPECT_EQ(leaders.size(), 6U);
  EXPECT_NE(order, order_for(2));
}

TEST(Gate, AFasterRowNeverFails) {
  const reports::Verdict verdict = verdict_on(SimulatedSides(quiet_gpu, 0.8, 1).gate(1, 0.05, 0), true);
  EXPECT_TRUE(verdict.passed());
  EXPECT_EQ(verdict.reason, "1 faster");
}

TEST(Gate, ASpeedUpNeedsAsMuchProofAsASlowDownButDoesNotFailMeanwhile) {
  const std::vector<GateRow> rows = SimulatedSides({.software = true}, 0.88, 1).gate(5, 0.05, 0);
  EXPECT_EQ(rows[0].rounds.size(), 2U);
  EXPECT_EQ(rows[0].judgement.change, Change::unsure);
  EXPECT_TRUE(verdict_on({rows[0]}, true).passed());
}

TEST(Gate, ARowAtTheThresholdEndsUnsureAtTheCapAndFailsOnlyIfStrict) {
  SimulatedSides sides(quiet_gpu, 1.05, 1);
  const std::vector<GateRow> rows = sides.gate(1, 0.05, 10);
  EXPECT_NEAR(sides.seconds, 11, 1);
  EXPECT_TRUE(verdict_on(rows, false).passed());
  EXPECT_FALSE(verdict_on(rows, true).passed());
  EXPECT_NE(gate_table(rows, 0.05).notes.back().find("--time-cap"), std::string::npos);
}

TEST(Gate, ARowThatLooksSlowerGetsMostRoundsButNotAll) {
  SimulatedSides sides({.software = true, .start_seconds = 1}, 1.0501, 1);
  const std::vector<GateRow> rows = sides.gate(2, 0.05, 7);
  EXPECT_EQ(rows[0].rounds.size(), 7U);
  EXPECT_EQ(rows[1].rounds.size(), 2U);
}

TEST(Gate, TheCapCannotPassAClearSlowDown) {
  EXPECT_FALSE(verdict_on(SimulatedSides(quiet_gpu, 2, 1).gate(5, 0.05, 0), false).passed());
}

// The first round of so many rows outlasts the cap.
TEST(Gate, AmongManyRowsOnABusyMachineTheCapCannotPassASlowDown) {
  Machine busy = shared_cpu;
  busy.sample_seconds = 0.05;
  EXPECT_GE(alarms_in_100(busy, 1.35, 114), 99);
  EXPECT_LE(alarms_in_100(busy, 1, 114), 1);
}

TEST(Gate, ARowWhoseIntervalLiesAboveTheThresholdIsMeasuredOnPastTheCap) {
  const std::vector<GateRow> rows = SimulatedSides({.software = true}, 1.2, 1).gate(1'000, 0.05, 0);
  EXPECT_EQ(rows[0].judgement.change, Change::slower);
  EXPECT_GT(rows[0].rounds.size(), 2U);
  EXPECT_EQ(rows[1].rounds.size(), 1U);
}

TEST(Gate, SaysWhatSlowDownItCouldHaveMissed) {
  const std::vector<GateRow> rows{{.name = "a", .judgement{Change::unsure, {1.1, 0.95, 1.271}}},
                                  {.name = "b", .judgement{Change::same, {1, 0.99, 1.01}}}};
  EXPECT_EQ(verdict_line(verdict_on(rows, false)),
            "PASS: 1 unsure, 1 same; a slow-down of up to 28% could have been missed");
}

TEST(Gate, FaultsOfTheNewSideFail) {
  for (const Change obstacle : {Change::wrong, Change::crashed, Change::missing, Change::incomparable,
                                Change::added, Change::skipped}) {
    SimulatedSides sides(quiet_gpu, 1, 1);
    sides.obstacles["0"] = obstacle;
    EXPECT_EQ(verdict_on(sides.gate(2), false).passed(),
              obstacle == Change::added || obstacle == Change::skipped);
    EXPECT_FALSE(verdict_on(sides.gate(1), false).passed());
  }
}

TEST(Gate, NanZeroAndNothingNeverPass) {
  for (const double ratio : {0.0, std::nan(""), HUGE_VAL}) {
    EXPECT_FALSE(verdict_on(SimulatedSides(quiet_gpu, ratio, 1).gate(2), false).passed());
  }
  EXPECT_FALSE(verdict_on({}, false).passed());
}

}  // namespace
}  // namespace rainbench::bench
