#include <fmt/core.h>

#include <algorithm>

#include "cli/tests/program.h"
#include "reports/results/file.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

// Debian 12's RADV compiles for a Steam Deck that is not there.
const std::string absent_deck =
    "export RADV_FORCE_FAMILY=vangogh VK_DRIVER_FILES=$(echo /usr/share/vulkan/icd.d/radeon_icd.*json); "
    "export VK_ICD_FILENAMES=$VK_DRIVER_FILES; ";

class AbsentGpu : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    if (!holds(run(absent_deck + "rainbench devices").out, "RADV")) GTEST_SKIP() << "RADV presents no device";
  }

  [[nodiscard]] double instructions(const std::string& folder, const std::string& shader) const {
    const auto shaders = reports::read_results(path(folder + "/results.json")).shaders;
    const auto found = std::ranges::find(shaders, shader, &reports::CompiledShader::name);
    return found == shaders.end() ? 0 : static_cast<double>(found->instructions.value_or(0));
  }
};

TEST_F(AbsentGpu, CompilesAlikeEachTimeAndShowsAShaderThatGrew) {
  const Outcome base = expect_exit(0, absent_deck + "rainbench shaders --out base");
  EXPECT_TRUE(holds(base.out, "nothing was run or judged"));
  EXPECT_FALSE(holds(base.out, "PASS"));
  EXPECT_FALSE(holds(base.out, "probe_"));
  EXPECT_GT(instructions("base", "copy_tuned"), 0);
  EXPECT_GT(instructions("base", "lens_tuned/short"), 0);
  EXPECT_NE(instructions("base", "lens_tuned/short"), instructions("base", "lens_tuned"));
  EXPECT_NE(instructions("base", "lens_tuned/in-place"), instructions("base", "lens_tuned/short"));
  EXPECT_GT(instructions("base", "streaks_draw_particles/in-place"), 0);
  expect_exit(0, absent_deck + "rainbench shaders --out new && rainbench compare base new --threshold 0.01%");

  expect_exit(
      0, edit_shader("lens", "lens_tuned",
                     "s/  make_texels_storable();/EACH_OWN_PIXEL(n) texels[n] = sin(texels[n]) + at.x;&/"));
  expect_exit(0, absent_deck + "rainbench shaders --shaders mine --out new");
  EXPECT_GT(instructions("new", "lens_tuned"), 1.05 * instructions("base", "lens_tuned"));
  EXPECT_TRUE(holds(expect_exit(1, "rainbench compare base new").out, "FAIL: 3 shaders worse"));
  EXPECT_TRUE(holds(expect_exit(0, "rainbench report base new").out, "side by side: instructions"));
}

TEST_F(AbsentGpu, GivesNoTimeAndNoPass) {
  for (const std::string& command :
       split("run,bench,conform,render lens --size 8x8 --output a.png,gate --base $(command -v rainbench)",
             ',')) {
    const Outcome outcome = expect_exit(3, fmt::format("{}rainbench {}", absent_deck, command));
    EXPECT_TRUE(holds(outcome.err, "computes nothing"));
    EXPECT_EQ(outcome.out, "");
  }
}

using ShadersCommand = ProgramTest;

TEST_F(ShadersCommand, RefusesADriverWithoutStatisticsAndAFolderThatHoldsARun) {
  EXPECT_TRUE(holds(expect_exit(3, "rainbench shaders --device llvmpipe --out out").err, "no statistics"));
  EXPECT_FALSE(exists("out/results.json"));
  write("out/junit.xml", "");
  EXPECT_TRUE(holds(expect_exit(2, "rainbench shaders --out out").err, "holds a run"));
}

}  // namespace
}  // namespace rainbench::cli
