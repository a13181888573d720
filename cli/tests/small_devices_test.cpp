// Lavapipe in the disguise of other devices. ci/devices runs the whole quick suite on them.
#include <nlohmann/json.hpp>

#include "cli/tests/program.h"
#include "passes/inputs/image_files.h"
#include "runner/worker/worker.h"

namespace rainbench::cli {
namespace {

class SmallDevices : public ProgramTest {
 protected:
  // The validation layer comes first, so that it sees the disguise.
  static std::string as(const std::string& variables) {
    return "export VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d:" +
           shell_command({RAINBENCH_FAULTY_LAYER}) +
           " VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_RAINBENCH_faulty " + variables + "; ";
  }
  [[nodiscard]] nlohmann::json results_json() const {
    return nlohmann::json::parse(read("rainbench-out/results.json"));
  }

  const std::string conform = "rainbench conform --suite quick --validate --device llvmpipe ";
};

TEST_F(SmallDevices, Vulkan11WithoutFormatlessWritesRunsEveryPass) {
  EXPECT_FALSE(holds(
      expect_exit(0, as("DEVICE=least") + conform +
                         "--variant plain,tuned,in-place "
                         "--filter '/5x3/|^probe/(store|copy)/(rgba|srgb)|^(wetness|positions)/.*/default'")
          .out,
      "skipped"));
  const nlohmann::json context = results_json()["context"];
  EXPECT_TRUE(context["device"]["api_version"].get<std::string>().starts_with("1.1."));
  EXPECT_LT(std::ranges::find(context["layers"], "VK_LAYER_KHRONOS_validation"),
            std::ranges::find(context["layers"], "VK_LAYER_RAINBENCH_faulty"));
}

TEST_F(SmallDevices, BillboardsAreSkippedWhereTheyCannotBeDrawn) {
  const std::string cases = conform + "--filter '^rain/(tuned|billboards)/301x203/r11g11b10/bold'";
  EXPECT_TRUE(holds(expect_exit(0, as("CANNOT_DRAW=at-all") + cases).out, "queue cannot draw"));
  EXPECT_TRUE(
      holds(expect_exit(0, as("CANNOT_DRAW=r11g11b10") + cases).out, "blends, and the device cannot"));
}

TEST_F(SmallDevices, EachFormatIsDeclaredWhereWritesNeedOne) {
  EXPECT_TRUE(
      holds(expect_exit(0, as("DEVICE=pi-5") + conform + "--filter '^blur/tuned/67x45/.*/default'").out,
            "PASS: 5 cases passed on"));
}

TEST_F(SmallDevices, AFormatThatCannotBeStoredIsSkippedWithTheReason) {
  const std::string shown =
      expect_exit(0, as("DEVICE=least") + conform + "--filter '^blur/tuned/67x45/.*/default'").out;
  for (const char* part : {"3 cases passed", "cannot store r11g11b10", "cannot store rgb10a2"})
    EXPECT_TRUE(holds(shown, part));
  expect_exit(0, as("DEVICE=least") +
                     "rainbench bench --suite full --filter '^copy/tuned/1920x1080/r(gba8|11g11b10)/cold'");
  EXPECT_EQ(results_json()["benchmarks"].size(), 1);
  EXPECT_TRUE(holds(results_json()["unmeasured"][0]["reason"], "cannot store r11g11b10"));
}

TEST_F(SmallDevices, AShaderForVulkan12IsRefusedOn11) {
  expect_exit(0,
              "rainbench export lens --size 8x8 --out k; mkdir mine; glslc --target-env=vulkan1.2 -I "
              "k/source k/source/lens/lens_plain.comp -o mine/lens_plain.spv");
  EXPECT_TRUE(
      holds(expect_exit(2, as("DEVICE=least") + conform + "--shaders mine").err, "--target-env=vulkan1.1"));
  expect_exit(0, as("DEVICE=pi-5") + conform + "--shaders mine --filter ^lens/plain/5x3");
}

TEST_F(SmallDevices, TimestampsMayBeCoarseWrapOrHaveNoPeriod) {
  for (const auto& [device, clock] :
       {std::pair("DEVICE=least", "gpu"), {"DEVICE=adreno-740", "gpu"}, {"DEVICE=no-period", "host"}}) {
    expect_exit(0, as(device) + "rainbench bench --size 64x36 --filter '^copy.*hot'");
    EXPECT_EQ(results_json()["benchmarks"][0]["clock"], clock) << device;
  }
}

TEST_F(SmallDevices, ARowBeyondTheMemoryBudgetIsSkippedWithTheReason) {
  expect_exit(0, as("BUDGET_MIB=20") +
                     "rainbench bench --suite full --filter '^copy/tuned/(1280x720|3840x2160)/rgba16f/cold'");
  EXPECT_EQ(results_json()["benchmarks"].size(), 1);
  EXPECT_TRUE(holds(results_json()["unmeasured"][0]["reason"], "has 20 MiB"));
}

TEST_F(SmallDevices, ValidationCopesWithTheSampledRowsOfALongTable) {
  expect_exit(0,
              "rainbench bench --suite quick --validate --device llvmpipe --filter ^positions/tuned/16384");
}

TEST_F(SmallDevices, InputsAreNotWritable) {
  const std::string usage =
      expect_exit(0, with_fault("list-usage") + "rainbench render sheets --size 17x9 --output a.png").err;
  EXPECT_TRUE(holds(usage, "read-only\nwritable\n"));
}

TEST_F(SmallDevices, APortabilityDriverIsFoundAndItsSubsetEnabled) {
  write(
      "molten.json",
      R"({"file_format_version": "1.0.1", "ICD": {"library_path": "libvulkan_lvp.so", "api_version": "1.2.0", "is_portability_driver": true}})");
  expect_exit(0, with_fault("none PORTABLE=1 VK_DRIVER_FILES=molten.json VK_ICD_FILENAMES=molten.json") +
                     "rainbench conform --filter ^probe/hash");
}

TEST_F(SmallDevices, OneThatComputesNothingGivesNoTimeAndNoPass) {
  for (const char* command :
       {"rainbench run", "rainbench gate", "rainbench render lens --output a.png", "rainbench_benchmarks"})
    EXPECT_TRUE(holds(expect_exit(3, with_fault("idle-at-start") + command).err, "computes nothing"))
        << command;
  EXPECT_EQ(run("ls").out, "");
}

TEST_F(SmallDevices, KernelsThatFlushHalfDenormalsPass) {
  write("flush.glsl",
        R"(vec4 flushed(vec4 v) { return mix(v, vec4(0), lessThan(abs(v), vec4(6.103515625e-5))); }
uvec4 flushed(uvec4 v) { return v; }
#define imageStore(image, at, value) imageStore(image, at, flushed(value))
#define texelFetch(image, at, level) flushed(texelFetch(image, at, level))
)");
  expect_exit(
      0,
      R"(rainbench export frame --size 8x8 --out kit && cd kit && cat ../flush.glsl source/common/common.glsl | grep -v '^#extension' >joined &&
      { grep '^#extension' source/common/common.glsl; cat joined; } >edited && mv edited source/common/common.glsl && grep '^for ' README.md | sh)");
  write("skips.txt", "^copy_large$\n");
  expect_exit(0, conform +
                     "--shaders kit/spirv --skips skips.txt --filter "
                     "'^(blur|lens|splash|rain|frame)/.*(half-max|nothing|trace|light-rain$)'");
  const std::string dark = "rainbench render lens --set wetness=0 --input kit/input.exr --output ";
  write_colour(path("kit/input.exr"), Image({2, 2}, {1e-5F, 1e-5F, 1e-5F, 1}), Transfer::linear);
  expect_exit(1,
              dark + "kept.exr && " + dark + "flushed.exr --shaders kit/spirv && cmp kept.exr flushed.exr");
}

TEST_F(SmallDevices, ACoarseFilterIsNamedBesideEachWrongValue) {
  expect_exit(
      0, edit_shader("lens", "lens_plain", "s/void main() {/& if (gl_LocalInvocationIndex == 1u) return;/"));
  const std::string job = conform + "--shaders mine --fail-fast --filter ^lens/plain/5x3";
  EXPECT_FALSE(holds(expect_exit(1, job).out, "coarsely"));
  write("probe_filter.comp", R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { vec2 at[]; };
layout(binding = 1) writeonly buffer Out { vec4 samples[]; };
layout(binding = 2) uniform sampler2D source;
void main() { samples[gl_GlobalInvocationID.x] = floor(textureLod(source, at[gl_GlobalInvocationID.x], 0) * 32.0) / 32.0; }
)");
  EXPECT_TRUE(holds(
      expect_exit(1, "glslc --target-env=vulkan1.1 probe_filter.comp -o mine/probe_filter.spv && " + job).out,
      "coarsely"));
}

TEST_F(SmallDevices, ASlowReferenceIsNoHang) {
  write("worker",
        "#!/bin/sh\nexec <&3 >&3\nfor reply in ok busy busy busy busy busy ok; do echo $reply; sleep 0.3; "
        "done\n");
  std::filesystem::permissions(path("worker"), std::filesystem::perms::owner_all);
  const WorkerLaunch launch{"it", {path("worker")}, {}, 1.5};
  Worker worker(launch);
  EXPECT_EQ(worker.receive().reply[0], "ok");
  EXPECT_EQ(worker.receive().reply[0], "ok");
}

}  // namespace
}  // namespace rainbench::cli
