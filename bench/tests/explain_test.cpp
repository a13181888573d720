#include "bench/explain/explain.h"

#include <spirv-tools/libspirv.hpp>

#include "bench/explain/cut.h"
#include "bench/row_runner.h"
#include "passes/tests/own_fixture.h"
#include "support/text.h"

namespace rainbench::bench {
namespace {

TEST(Explaining, NamesACostOnlyIfTheTimesShowIt) {
  const auto named = [](double free_memory, double no_reads, double launch, Kept kept = Kept::nothing) {
    return bound_by({100, 100, free_memory, no_reads, launch, 2}, kept).value_or("unknown");
  };
  EXPECT_EQ(named(40, 30, 10), "memory");
  EXPECT_EQ(named(95, 40, 10), "sampling");
  EXPECT_EQ(named(95, 90, 10), "arithmetic");
  EXPECT_EQ(named(95, 90, 85), "launch");
  EXPECT_EQ(named(75, 30, 10), "mixed");
  EXPECT_EQ(named(90, 70, 10), "mixed");
  EXPECT_EQ(named(40, 30, 10, Kept::large), "memory");
  EXPECT_EQ(named(75, 30, 10, Kept::small), "mixed");
  EXPECT_EQ(named(75, 30, 10, Kept::large), "unknown");
  EXPECT_EQ(named(95, 90, 10, Kept::small), "unknown");
  EXPECT_EQ(bound_by({.whole = 3, .launch = 1.5, .dispatch = 1.8}, Kept::nothing), "launch");
  EXPECT_EQ(bound_by({.whole = 30, .launch = 1.5, .dispatch = 1.8}, Kept::nothing), std::nullopt);
}

// An optimiser leaves such loops: one block, with a phi and a store.
TEST(Explaining, ACutShaderStoresNothing) {
  gpu::Spirv spirv;
  ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_1)
                  .Assemble(R"(
      OpCapability Shader OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %array ArrayStride 4 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0
      OpDecorate %words DescriptorSet 0 OpDecorate %words Binding 0
      %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool %uint = OpTypeInt 32 0
      %zero = OpConstant %uint 0 %one = OpConstant %uint 1 %four = OpConstant %uint 4
      %array = OpTypeRuntimeArray %uint %block = OpTypeStruct %array
      %to_block = OpTypePointer StorageBuffer %block %to_word = OpTypePointer StorageBuffer %uint
      %words = OpVariable %to_block StorageBuffer
      %main = OpFunction %void None %action %start = OpLabel OpBranch %loop
      %loop = OpLabel %n = OpPhi %uint %zero %start %next %loop
      %word = OpAccessChain %to_word %words %zero %n %old = OpLoad %uint %word
      %new = OpIAdd %uint %old %one OpStore %word %new
      %next = OpIAdd %uint %n %one %more = OpULessThan %bool %next %four
      OpLoopMerge %end %loop None OpBranchConditional %more %loop %end
      %end = OpLabel OpReturn OpFunctionEnd)",
                            &spirv));
  gpu::Headless gpu({.validate = own::validate});
  const gpu::Buffer words(gpu.device(), 16);
  const auto last_word_after = [&](const gpu::Spirv& code) {
    const gpu::Pipeline pipeline(gpu.device(), {{gpu::reflect(spirv), "count", code}});
    gpu.run([&](gpu::Recorder& recorder) {
      recorder.fill(words, 7);
      recorder.dispatch(pipeline, {gpu::storage(words)}, gpu::Items{});
    });
    return static_cast<int>(gpu.download(words).at(12));
  };
  EXPECT_EQ(last_word_after(spirv), 8);
  for (const Cut cut : {Cut::stores, Cut::memory, Cut::reads, Cut::work})
    EXPECT_EQ(last_word_after(cut_down({gpu::reflect(spirv), "count", spirv}, cut, {})), 7);
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

// The names of the bindings whose reads steer, or the obstacle.
std::string kept_in(const gpu::Shader& shader) {
  try {
    cut_down(shader, Cut::memory, {.repeating{0}});
    cut_down(shader, Cut::reads, {});
    own::Module module(shader.spirv);
    std::set<std::string> names;
    for (const Read& read : survey_of(module, shader).reads) {
      if (read.steers) names.insert(shader.bindings.at(*read.places.begin()).name);
    }
    return join(std::vector(names.begin(), names.end()), " ");
  } catch (const Obstacle& obstacle) {
    return obstacle.what();
  }
}

TEST(Explaining, OurScreenPassesCanDoWithoutTheirFrame) {
  for (const char* name : {"copy_tuned", "blur_tuned", "lens_tuned", "splash_tuned", "sheets_tuned"}) {
    const gpu::Spirv spirv = gpu::embedded_spirv(name);
    const std::string kept = kept_in({gpu::reflect(spirv), name, spirv});
    EXPECT_THAT(kept, testing::Not(testing::ContainsRegex("frame|it "))) << name;
  }
}

class ExplainingOwn : public own::OwnPassTest {
 protected:
  std::string kept_by(const std::string& body) {
    write("a.comp", R"(#version 450
      layout(local_size_x = 8, local_size_y = 8) in;
      layout(binding = 0) uniform sampler2D a;
      layout(binding = 1) uniform sampler2D b;
      layout(binding = 2) uniform writeonly image2D result;
      struct Item { mat2 turn; float sizes[2]; };
      layout(binding = 3) buffer Words { uint count; Item items[2]; uint words[]; };
      shared float near;
      float halved(float x) { return 0.5 * x; }
      void put(out float to, float x) { to = x; }
      void main() {
        ivec2 p = ivec2(gl_GlobalInvocationID);
        float x = texelFetch(a, p, 0).r, y = textureLod(b, vec2(p), 0.0).r + float(count);
        )" + body + "\nimageStore(result, p, vec4(x + y)); }");
    set_own_passes({load(with_step(
        R"("shader": "a.comp", "bind": {"a": "input", "b": "input", "result": "output", "Words": "words"})",
        R"("buffers": {"words": {"bytes": 1024}}, )"))});
    return kept_in(own_shaders().front());
  }
};

TEST_F(ExplainingOwn, ReadsThatDecideTheWorkAreKept) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"if (x > 0.5) x = sqrt(x); items[p.y & 1] = items[p.x & 1]; atomicAdd(words[0], 1u);", ""},
      {"for (int n = 0; n < int(halved(x)); ++n) y = halved(y);", "a"},
      {"if (y > 0.5) return;", "b"},
      {"float z; put(z, x); near = z; barrier(); if (near > 0.0) y = texelFetch(b, p + 1, 0).g;", "a"},
      {"int n = 1; if (x > 0.5) n = 9; for (; n > 0; --n) y *= y;", "a"},
      {"for (int n = 0; n < 9; ++n) { y *= y; if (y > 2.0) break; }", "b"},
      {"if (x > 0.5) y = sin(cos(sin(cos(sin(cos(sin(cos(sin(cos(y))))))))));", "a"},
      {"y = float(words[words[p.x & 7]]);", "Words"},
      {"words[atomicAdd(count, 1u)] = 1u;", "what its atomics return decides its work"},
      {"words[p.x & 7] = 1u; if (words[p.y & 7] > 0u) return;",
       "what it stores and reads back decides its work"}};
  for (const auto& [body, kept] : cases) EXPECT_EQ(kept_by(body), kept) << body;
}

TEST_F(ExplainingOwn, ARowStaysRightAndValid) {
  write("add.comp", R"(#version 450
      layout(local_size_x = 1) in;
      layout(binding = 0) buffer Counts { uint counts[]; };
      void main() { counts[1] = atomicAdd(counts[0], 1u); })");
  write("a.frag", R"(#version 450
      layout(location = 0) in vec2 uv;
      layout(location = 0) out vec4 colour;
      layout(binding = 0) uniform sampler2D scene;
      void main() { colour = texture(scene, uv); })");
  set_own_passes(
      {load(R"({"name": "mine", "buffers": {"counts": {"bytes": 8}}, "images": {"first": {"scale": 1}},
      "steps": [{"shader": "add.comp", "items": 1, "bind": {"Counts": "counts"}},
                {"shader": "a.frag", "bind": {"scene": "input"}, "target": "first"},
                {"shader": "a.comp", "bind": {"scene": "first", "result": "output"},
                 "values": {"gain": 0.5, "taps": 1}}]})")});
  gpu::Headless gpu({.validate = own::validate, .own_shaders = own_shaders()});
  const SuiteOptions options;
  Sources sources;
  const reports::BenchmarkRow row = RowRunner(gpu, options, sources)
                                        .measure({.pass = &all_passes().back(),
                                                  .variant = own_variant,
                                                  .size = Extent{64, 48},
                                                  .cache = Cache::hot,
                                                  .explain = true});
  EXPECT_EQ(row.status, reports::Status::pass) << row.message;
  ASSERT_EQ(row.stages.size(), 3U);
  EXPECT_FALSE(row.stages[0].explanation->free_memory);
  for (const reports::Stage& stage : row.stages) {
    EXPECT_TRUE(stage.explanation->whole && stage.explanation->launch) << stage.name;
    EXPECT_TRUE(&stage == row.stages.data() || stage.explanation->no_reads) << stage.explanation->obstacle;
  }
}

}  // namespace
}  // namespace rainbench::bench
