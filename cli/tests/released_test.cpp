// What the first release wrote, in released/, keeps working. library-example builds its example.
#include <nlohmann/json.hpp>

#include "cli/tests/program.h"

namespace rainbench::cli {
namespace {

class Released : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    std::filesystem::copy(RAINBENCH_RELEASED, path(""), std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] nlohmann::json json(const std::string& name) const {
    return nlohmann::json::parse(read(name));
  }

  const std::string job =
      "rainbench run --suite quick --size 24x16 --format rgba16f --filter "
      "'^(lens|frame)/.*/24x16/.*(input|hot)$' --out now";
};

TEST_F(Released, NamesAreAllStillThereInTheirOrder) {
  expect_exit(0, "rainbench run --suite full --list | grep -xFf names.txt | diff - names.txt");
}

TEST_F(Released, ParametersKeepTheirDefaultsAndRanges) {
  for (const nlohmann::json& pass : json("passes.json")) {
    const auto now = nlohmann::json::parse(
        expect_exit(0, "rainbench passes --json " + pass["name"].get<std::string>()).out)[0];
    for (const char* key : {"parameters", "variants"}) {
      for (const nlohmann::json& item : pass[key]) EXPECT_EQ(std::ranges::count(now[key], item), 1) << item;
    }
  }
}

TEST_F(Released, ResultsOpenWhole) {
  EXPECT_TRUE(
      holds(expect_exit(1, "rainbench report failed.json --out failed").out, "2 cases failed, 2 rows wrong"));
  const nlohmann::json stored = json("failed.json");
  EXPECT_EQ(json("failed/results.json")["conformance"][1]["worst"], stored["conformance"][1]["worst"]);

  const Outcome merged = expect_exit(0, "rainbench report shard-1.json shard-2.json --out whole");
  EXPECT_TRUE(holds(merged.out, "PASS: 4 cases passed, 7 rows measured"));
  EXPECT_TRUE(holds(merged.err, "do not record their selection"));
  EXPECT_EQ(json("whole/results.json")["benchmarks"][0]["role"], "unit");
}

TEST_F(Released, ResultsServeAsABaseline) {
  expect_exit(0, "rainbench report shard-1.json shard-2.json --out whole && " + job);
  const Outcome outcome = expect_exit(0, "rainbench compare whole now --threshold 100000% --allow-different");
  EXPECT_TRUE(holds(outcome.out, "PASS: 1 row new, 7 rows same"));
  EXPECT_FALSE(holds(outcome.out, "the work differs"));
}

TEST_F(Released, AJournalOpens) {
  expect_exit(1, "rainbench report journal.log --out killed");
  EXPECT_EQ(json("killed/results.json")["conformance"].size(), 3);
}

TEST_F(Released, ExpectationsStillNameTheirCasesAndRows) {
  EXPECT_TRUE(holds(expect_exit(1, job + " --expect failures.csv").out,
                    "2 cases passed unexpectedly, 2 rows passed unexpectedly"));
}

TEST_F(Released, AKitPassesItsCheck) {
  EXPECT_TRUE(holds(expect_exit(0, "cd kit; grep '^rainbench check' README.md | sh").out, "PASS"));
}

}  // namespace
}  // namespace rainbench::cli
