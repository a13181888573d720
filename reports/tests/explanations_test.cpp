#include <gmock/gmock.h>

#include "reports/results/file.h"
#include "reports/sections/report.h"
#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

TEST(Explanations, AreStoredAndEndInASentenceForEachStage) {
  BenchmarkRow row = made_up_row("lens", 50);
  row.stages = {{"list", 12, {}, {}, Explanation{.whole = 12, .launch = 3, .obstacle = "it counts"}},
                {"draw", 40, {}, "sampling", Explanation{38, 35, 31, 12, 4, 2, {"tilts"}}}};
  const std::string text = to_first_screen(report_of(made_up_run({decode<BenchmarkRow>(encode(row))})));
  EXPECT_THAT(text, testing::HasSubstr("list: not explained, since it counts."));
  EXPECT_THAT(text, testing::HasSubstr("draw: bound by sampling; with free memory it would take 31.0 of its "
                                       "38.0 µs, and with no reads 12.0."));
  EXPECT_THAT(text, testing::HasSubstr("tilts"));
}

}  // namespace
}  // namespace rainbench::reports
