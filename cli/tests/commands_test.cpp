#include <fmt/core.h>

#include <algorithm>

#include "cli/tests/program.h"
#include "passes/harness/pass.h"
#include "passes/harness/settings.h"
#include "passes/inputs/image_files.h"
#include "reports/results/file.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

const std::string no_driver = "export VK_ICD_FILENAMES=/none.json VK_DRIVER_FILES=/none.json; ";

class Commands : public ProgramTest {
 protected:
  void expect_refusal(int status, const std::string& commands, const std::string& cause) const {
    EXPECT_TRUE(holds(expect_exit(status, commands).err, cause)) << commands;
  }
};

TEST_F(Commands, ExplainThemselves) {
  const std::string overview = expect_exit(0, "rainbench --help").out;
  EXPECT_FALSE(holds(overview, "worker"));
  for (const std::string& name :
       split("run,devices,passes,conform,bench,render,export,check,compare,gate,report", ',')) {
    EXPECT_TRUE(holds(overview, "  " + name + " "));
    EXPECT_TRUE(holds(expect_exit(0, "rainbench " + name + " --help").out, "Examples:\n  rainbench " + name));
  }
  EXPECT_TRUE(holds(expect_exit(0, "rainbench --version").out, "commit "));
  EXPECT_TRUE(holds(expect_exit(0, "rainbench devices --json").out, "\"subtexel_bits\""));
  EXPECT_TRUE(holds(expect_exit(0, no_driver + "rainbench passes lens --json").out, "\"default\": 0.012"));
}

// With no driver at hand, status 2 shows that the input was refused before any device was asked for.
TEST_F(Commands, RefuseBadInputBeforeTheyNeedADevice) {
  write("file", "not an image");
  write("big.json", std::string(2 << 20, ' '));
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "no command"},
      {"bnech", "did you mean 'bench'"},
      {"xyzzy", "'xyzzy' (known: run,"},
      {"'\x1b[2Jrun'", "'\ufffd[2Jrun'"},
      {"conform --fliter x", "did you mean '--filter'"},
      {"conform --filter", "needs a value"},
      {"conform --out a --out b", "--out"},
      {"conform stray", "stray"},
      {"conform --filter '*'", "not a regular expression"},
      {"conform --suite quick --list --filter no-such-name", "nothing in the quick suite"},
      {"bench --suite quick --size 64x48 --list --filter lens/in-place", "--variant in-place has such rows"},
      {"bench --suite quick --variant in-place --list --filter ^splash",
       "suite with --variant in-place matches"},
      {"conform --shard 3/2", "--shard"},
      {"conform --timeout 0", "--timeout"},
      {"conform --expect missing.csv", "missing.csv"},
      {"conform --shaders missing", "missing"},
      {"bench --budget lens=5", "needs a unit"},
      {"bench --count 2^27", "67108864"},
      {"bench --size 16385x1", "16384"},
      {"run --suite fast", "--suite"},
      {"run --input missing.png", "missing.png"},
      {"run --input file", "'file'"},
      {"run --set wetness=2", "0 to 1"},
      {"run --set wetnes=1", "did you mean 'wetness'"},
      {"run --set wetness=1 --set wetness=0", "two values"},
      {"run --config big.json", "limit"},
      {"run --out file/results", "cannot write"},
      {"render lense --output a.png", "did you mean 'lens'"},
      {"render lens --ouptut a.png", "did you mean '--output'"},
      {"render lens --out a.png", "did you mean '--output'"},
      {"render rain --set lens.wetnes=1 --output a.png", "did you mean 'lens.wetness'"},
      {"render rain --set count=2^27 --output a.png", "67108864"},
      {"render lens", "--output"},
      {"render lens --output a.gif", ".png or .exr"},
      {"render lens --output file/a.png", "cannot write"},
      {"render lens --set edge=1 --output a.png", "0.002 to 0.016"},
      {"render lens --frames 2 --output a.png", "--frames"},
      {"render frame --frames 100001 --output a.png", "100000"},
      {"render wetness --output a.png", "CSV"},
      {"check lens --actual a.jpg", "JPEG"},
      {"check frame --actual a.exr", "stage by stage"},
      {"passes >/dev/full", "standard output"},
      {"gate-worker", "internal"},
  };
  for (const auto& [words, cause] : mistakes)
    expect_refusal(2, fmt::format("{}rainbench {}", no_driver, words), cause);
  EXPECT_EQ(run("ls -A").out, "big.json\nfile\n");
}

TEST_F(Commands, SayWhyThereIsNoDevice) {
  expect_refusal(
      3,
      "mkdir ../lib; touch ../lib/libvulkan.so ../lib/libvulkan.so.1; LD_LIBRARY_PATH=../lib rainbench run",
      "no Vulkan loader");
  for (const std::string& command : split("devices,run,render lens --size 8x8 --output a.png", ',')) {
    expect_refusal(3, fmt::format("{}rainbench {}", no_driver, command), "driver");
    expect_refusal(3, "rainbench " + command + " --device 'no such'", "no such");
  }
  expect_refusal(3, "VK_LAYER_PATH=/none rainbench conform --validate", "VK_LAYER_KHRONOS_validation");
  EXPECT_EQ(run("ls -A").out, "");
}

TEST_F(Commands, HoldOnlyARealGpuToABudget) {
  if (run("rainbench devices --require-gpu").status == 0) {
    expect_exit(1, "rainbench bench --size 64x64 --filter ^copy --budget copy=1ns");
    expect_exit(0, "rainbench bench --size 64x64 --filter ^copy --budget copy=1s");
  } else {
    expect_refusal(2, "rainbench bench --budget lens=1s", "software");
    expect_refusal(3, "rainbench run --require-gpu", "software");
  }
}

TEST_F(Commands, ShardsPartitionTheList) {
  const std::string list = "rainbench run --suite full --list";
  expect_exit(
      0, no_driver + list + " | sort >all; for i in 1 2 3; do " + list + " --shard $i/3; done | sort >parts");
  EXPECT_TRUE(holds(read("all"), "\nlens/tuned/3840x2160/rgba16f/cold\n"));
  EXPECT_EQ(read("parts"), read("all"));
}

TEST_F(Commands, RunWritesEveryFileAndClearsAnEarlierFailure) {
  const std::string job =
      "rainbench run --suite quick --input in.png --size 48x32 --format rgba16f --cache cold --filter "
      "'^lens/tuned/48x32/rgba16f/(input|cold)' --out out";
  expect_exit(0, "rainbench render lens --variant reference --set wetness=0 --size 48x32 --output in.png");
  expect_exit(0, R"(rainbench export lens --size 8x8 --out kit && cd kit &&
      sed -i 's/1664525u/1664527u/' source/common/common.glsl &&
      glslc --target-env=vulkan1.1 -I source source/lens/lens_tuned.comp -o spirv/lens_tuned.spv)");
  write("out/notes.txt", "mine");

  expect_exit(1, job + " --shaders kit/spirv");
  const reports::Results wrong = reports::read_results(path("out/results.json"));
  ASSERT_EQ(wrong.conformance.size(), 1);
  ASSERT_EQ(wrong.conformance[0].pictures.size(), 3);
  EXPECT_TRUE(exists("out/" + wrong.conformance[0].pictures[2].path));
  EXPECT_EQ(wrong.benchmarks.at(1).status, reports::Status::fail);
  expect_exit(0, job + " --shaders kit/spirv --expect out/failures.csv");

  const Outcome passing = expect_exit(0, job);
  EXPECT_TRUE(holds(passing.out, "PASS"));
  EXPECT_TRUE(holds(passing.err, "[cases 1/1]"));
  EXPECT_EQ(run("LC_ALL=C ls out | xargs").out,
            "benchmarks.csv failures.csv junit.xml lens.png notes.txt report.html results.json summary.md\n");
  EXPECT_TRUE(reports::read_results(path("out/results.json")).benchmarks.back().copy_ratio);
}

TEST_F(Commands, ShowProgressOnOneLineOfATerminal) {
  const std::string job =
      "rainbench render frame --variant reference --size 8x8 --set rain.count=9 --frames 3 --output f.png";
  EXPECT_TRUE(holds(expect_exit(0, job).err, "\n[frames 2/3]"));
  const std::string shown = expect_exit(0, "TERM=xterm script -qec '" + job + "' /dev/null").out;
  EXPECT_TRUE(holds(shown, "[frames 2/3]"));
  EXPECT_TRUE(shown.ends_with("\r\x1b[KWrote f-0000.png to f-0002.png\r\n")) << shown;
  EXPECT_EQ(std::ranges::count(shown, '\n'), 1);
}

TEST_F(Commands, SetOverridesConfigInAnyOrder) {
  write("c.json",
        "\xEF\xBB\xBF{\r\n\"rate\": 1, \"seconds\": 9, \"wet_seconds\": 4,\r\n\r\n\"timeline\": [{\"time\": "
        "1, \"pitch\": 60}]}\r\n");
  const std::string table =
      expect_exit(0,
                  no_driver + "rainbench render --set seconds=2 wetness --config c.json --variant reference")
          .out;
  EXPECT_EQ(table, "time,wetness\n0,0\n1,0.25\n2,0.75\n");
  EXPECT_EQ(run("rainbench render --variant=reference --config c.json --set seconds=2 wetness").out, table);
}

TEST_F(Commands, OnePassTakesItsShareOfAConfigForSeveral) {
  write("c.json", R"({"wetness": {"rate": 1, "seconds": 2, "wet_seconds": 4}, "lens": {"edge": 0.01}})");
  const Outcome outcome = expect_exit(0, "rainbench render wetness --variant reference --config c.json");
  EXPECT_EQ(outcome.out, "time,wetness\n0,0\n1,0.25\n2,0.5\n");
  EXPECT_TRUE(holds(outcome.err, "does not read lens.edge"));
  write("excel.csv", "time;wetness\r\n0;0\r\n1;0,25\r\n2;0,5\r\n");
  expect_exit(0, "rainbench check wetness --config c.json --actual excel.csv");
}

TEST_F(Commands, RefuseAShaderWhoseFootprintWasOptimisedAway) {
  expect_refusal(
      2,
      "rainbench export lens --size 8x8 --out k; "
      "glslc -O --target-env=vulkan1.1 -I k/source k/source/lens/lens_tuned.comp -o k/spirv/lens_tuned.spv; "
      "rainbench render lens --size 8x8 --shaders k/spirv --output a.png",
      "without -O");
}

TEST_F(Commands, WarnOfFramesLeftFromALongerSequence) {
  const std::string render =
      "rainbench render frame --variant reference --set rain.count=9 --size 8x8 --output f.png --frames ";
  EXPECT_FALSE(holds(expect_exit(0, render + "3").err, "longer sequence"));
  expect_refusal(0, render + "2", "'f-0002.png' and any after it");
}

TEST_F(Commands, SayThatRenderDocIsNotAttached) {
  expect_refusal(0, "rainbench render lens --size 8x8 --capture --output a.png", "RenderDoc is not attached");
}

TEST_F(Commands, EveryKitPassesItsOwnCheckAndBuildsItsShader) {
  for (const Pass& pass : all_passes()) {
    std::string small;
    for (const auto& [name, value] : settings_for(pass, {{"count", "500"}, {"seconds", "2"}}))
      small += fmt::format(" --set {}={}", name, value);
    expect_exit(
        0, fmt::format("{0}set -e; rainbench export {1} --size 40x30{2}; cd {1}-kit; "
                       "grep -E '^(rainbench check|for )' README.md >../script; rm spirv/*; sh -e ../script",
                       no_driver, pass.name, small));
    EXPECT_TRUE(holds(read("script"), "rainbench check"));
    for (const std::string& shader : pass.shaders) {
      EXPECT_TRUE(holds(read(pass.name + "-kit/interface.json"), shader));
      EXPECT_TRUE(exists(fmt::format("{}-kit/spirv/{}.spv", pass.name, shader))) << shader;
    }
  }
}

TEST_F(Commands, CheckAllowsForAPngAndNoMore) {
  for (const std::string& flags : split("--format rgba16f,--format rgba8,--format rgba8 --png linear", ',')) {
    const std::string job = " lens --size 96x64 " + flags;
    expect_exit(0,
                fmt::format("rainbench render --output a.png{0} && rainbench check --actual a.png{0}", job));
    expect_exit(1, "rainbench check --actual a.png --set opacity=0.8" + job);
    EXPECT_TRUE(exists("rainbench-check/failures/lens/error.png"));
  }
  expect_exit(0,
              "rainbench render lens --size 96x64 --output a.exr && rainbench check lens --size 96x64 "
              "--actual a.exr");
  EXPECT_FALSE(exists("rainbench-check/failures"));
  expect_refusal(2, "rainbench check lens --size 64x64 --actual a.exr", "96x64");
  expect_exit(0, "rainbench render wetness --output w.csv && rainbench check wetness --actual w.csv");
  expect_exit(0, "tr , ';' <w.csv >saved.csv && rainbench check wetness --actual saved.csv");
  expect_exit(1, "rainbench check wetness --set wet_seconds=24.5 --actual w.csv");
}

TEST_F(Commands, CheckJudgesAPngOfSrgbCodesExactly) {
  const std::string job = " lens --size 96x64 --format srgb8";
  expect_exit(0, "rainbench render --output a.png" + job);
  EXPECT_FALSE(holds(expect_exit(0, "rainbench check --actual a.png" + job).out, "widened"));
  expect_exit(1, "rainbench check --actual a.png --set opacity=0.8" + job);
}

TEST_F(Commands, CheckPassesTheKitAndTheKernelOfEachPackedFormat) {
  for (const char* format : {"r11g11b10", "rgb10a2", "srgb8"}) {
    const std::string job = fmt::format(" sheets --size 48x32 --format {}", format);
    expect_exit(
        0, fmt::format("rainbench export --out {0}{1} && cd {0} && grep '^rainbench check' README.md | sh",
                       format, job));
    expect_exit(0,
                fmt::format("rainbench render --output a.exr{0} && rainbench check --actual a.exr{0}", job));
    expect_exit(1, "rainbench check --actual a.exr --set time=0.1" + job);
  }
}

TEST_F(Commands, CheckNamesTheUsualMistakes) {
  expect_exit(0, "rainbench export lens --size 96x64 --out kit");
  const Image input = read_colour(path("kit/input.exr"), Transfer::linear);
  const Image right = read_colour(path("kit/expected.exr"), Transfer::linear);
  const auto made_by = [&](const auto& texel_at) {
    Image image(right.size());
    for (std::uint32_t y = 0; y < 64; ++y) {
      for (std::uint32_t x = 0; x < 96; ++x) image.at(x, y) = texel_at(x, y);
    }
    return image;
  };
  const auto verdict = [&](const std::string& flags) {
    return expect_exit(1, "rainbench check lens --input kit/input.exr " + flags).out;
  };
  const auto verdict_on = [&](const Image& image) {
    write_colour(path("mine.exr"), image, Transfer::linear);
    return verdict("--actual mine.exr");
  };
  EXPECT_TRUE(holds(verdict_on(input), "unchanged"));
  EXPECT_TRUE(holds(verdict_on(made_by([&](auto x, auto y) { return right.at(x, 63 - y); })),
                    "image is upside down"));
  EXPECT_TRUE(holds(verdict_on(made_by([&](auto x, auto y) { return right.at(std::max(x, 1U) - 1, y); })),
                    "one pixel, right:"));
  EXPECT_TRUE(holds(verdict_on(made_by([&](auto x, auto y) {
                      const Rgba texel = right.at(x, y);
                      return Rgba{texel[2], texel[1], texel[0], texel[3]};
                    })),
                    "red and blue"));
  EXPECT_TRUE(holds(verdict("--actual kit/expected.png --png linear"), "holds sRGB"));
  write_colour(path("linear.png"), right, Transfer::linear);
  EXPECT_TRUE(holds(verdict("--actual linear.png --png srgb"), "--png linear"));
  EXPECT_FALSE(holds(verdict("--actual kit/expected.exr --set opacity=0.8"), "hint"));

  write_colour(path("flipped.exr"), made_by([&](auto x, auto y) { return input.at(x, 63 - y); }),
               Transfer::linear);
  expect_exit(0, "rainbench render lens --variant reference --input flipped.exr --output flipped.exr");
  const Image flipped = read_colour(path("flipped.exr"), Transfer::linear);
  EXPECT_TRUE(holds(verdict_on(made_by([&](auto x, auto y) { return flipped.at(x, 63 - y); })),
                    "effect is upside down"));

  expect_exit(
      0, R"(rainbench render lens --variant reference --input kit/input.exr --set wetness=0 --output in.png &&
      rainbench render lens --variant reference --input in.png --png linear --output gamma.png)");
  EXPECT_TRUE(holds(expect_exit(1, "rainbench check lens --input in.png --actual gamma.png --png srgb").out,
                    "computed on sRGB"));
}

}  // namespace
}  // namespace rainbench::cli
