#include <bit>
#include <cstring>

#include "passes/own/values/values.h"
#include "passes/tests/own_fixture.h"

namespace rainbench::own {
namespace {

TEST_F(OwnPassTest, ARefusalNamesTheKeyAndWhatCouldGoThere) {
  const std::string shader = R"("shader": "a.comp", )";
  const std::string bind = R"("bind": {"scene": "input", "result": "output"})";
  const std::string values = R"("values": {"gain": 1, "taps": 1})";
  const auto binding = [&](const std::string& entries) {
    return with_step(shader + values + R"(, "bind": {)" + entries + "}");
  };
  const auto giving = [&](const std::string& entries) {
    return with_step(shader + bind + R"(, "values": {)" + entries + "}");
  };
  const std::string sound = shader + bind + ", " + values;
  write("cut.spv", std::string("\x03\x02\x23\x07\0\0\1\0", 8));
  write("wrong.comp", "#version 450\nvoid main() { undeclared(); }");
  const std::vector<std::pair<std::string, std::string>> cases{
      {with_step(sound), "accepted"},
      {"\xef\xbb\xbf// from Notepad\r\n" + with_step(sound), "accepted"},
      {"[]", "it must be an object, which may have the keys buffers, images, implements"},
      {R"({"steps": [{}]})", "name: it is missing"},
      {R"({"name": "a/b", "steps": [{}]})", "name: 'a/b' is no name"},
      {R"({"name": "lens", "steps": [{)" + sound + "}]}", "name: 'lens' is taken"},
      {R"({"name": "mine", "steps": []})", "steps: it must be a list of 1 to 32 steps"},
      {with_step(sound, R"("implement": "lens", )"), "did you mean 'implements'"},
      {with_step(sound, R"("implements": "emitter", )"), "implements: unknown pass to implement 'emitter'"},
      {with_step(sound, R"("implements": "blur", )"), "steps[0].bind.result: unknown image 'output'"},
      {with_step(sound, R"("implements": "lens", "parameters": {"edge": 1}, )"),
       "parameters.edge: the pass has this name"},
      {with_step(sound, R"("images": {"h": {"scale": 0}}, )"),
       "images.h.scale: it must be a share of the frame"},
      {with_step(sound, R"("images": {"h": {"file": "absent.png"}}, )"), "absent.png"},
      {with_step(sound, R"("images": {"input": {}}, )"), "images.input: one of rainbench's own"},
      {with_step(sound + R"(, "covers": [0, 1])"), "steps[0].covers: it must be the width and height"},
      {with_step(sound + R"(, "target": "output")"), "steps[0].target: only a fragment step"},
      {with_step(sound + R"(, "entry": "other")"), "unknown entry point 'other'"},
      {with_step(sound + R"(, "constants": {"0": 1})"),
       "steps[0].constants: the shader has no specialization"},
      {with_step(R"("shader": "cut.spv")"), "steps[0].shader: cannot use 'cut.spv': it is not valid SPIR-V"},
      {with_step(R"("shader": "wrong.comp")"), "wrong.comp:2: error"},
      {binding(R"("result": "output")"),
       "steps[0].bind needs an image for \"scene\" (read)\n  An image is one of depth, input"},
      {with_step(sound + R"(, "language": "wgsl")"),
       "steps[0].language: 'wgsl' is none of glsl, hlsl, shadertoy. For any other language, give its SPIR-V"},
      {with_step(sound + R"(, "stage": "vertex")"), "steps[0].stage: unknown stage"},
      {with_step(sound + R"(, "defines": {"-o x": 1})"), "steps[0].defines: '-o x' is no macro's name"},
      {with_step(sound + R"(, "defines": {"A": "1\n#error"})"), "A must fit on one line"},
      {with_step(sound + R"(, "include": ["absent"])"), "absent', which is no folder"},
      {with_step(sound, R"("images": {"h": {"size": [2, 2], "scale": 1}}, )"), "images.h: give only one"},
      {with_step(sound, R"("images": {"h": {"size": [2, 16385]}}, )"), "images.h.size: it must be the width"},
      {with_step(sound, R"("images": {"h": {"format": "r16"}}, )"), "did you mean 'r16f'"},
      {with_step(sound, R"("reference": "pass.json", )"), "reference: it is this manifest"},
      {with_step(sound, R"("reference": "absent.json", )"), "reference: cannot read"},
      {with_step(sound, R"("reference": "a.json", "implements": "copy", )"), "give only one"},
      {giving(R"("gain": {"half": 1}, "taps": 1)"), "steps[0].values.gain: it must be a number"},
      {giving(R"("gain": 1, "taps": 1, "idel": 0)"), "did you mean 'idle'"},
      {binding(R"("scen": "input")"), "did you mean 'scene'"},
      {binding(R"("scene": "input", "0.0": "input", "result": "output")"), "is given twice"},
      {binding(R"("scene": "input bilinear", "result": "output")"), "steps[0].bind.scene: unknown sampler"},
      {binding(R"("scene": "normals", "result": "output")"), "'normals' is a 2D array"},
      {binding(R"("scene": "output", "result": "output")"), "which no earlier step writes"},
      {binding(R"("scene": "input", "result": "quarter")"), "'quarter' can only be read"},
      {giving(R"("gain": 1)"), R"(steps[0].values needs numbers for "taps" (1 int))"},
      {giving(R"("gain": "size", "taps": 1)"),
       "steps[0].values.gain: it takes 1 of type float, and is given 2"},
      {giving(R"("gain": "wetness", "taps": 1)"), "steps[0].values.gain: unknown name 'wetness'"},
      {giving(R"("gain": 1, "taps": 1.5)"), "steps[0].values.taps: its type, int, cannot hold 1.5"}};
  for (const auto& [manifest, wanted] : cases) EXPECT_THAT(refusal(manifest), HasSubstr(wanted)) << manifest;
}

TEST_F(OwnPassTest, ValuesTakeTheirMembersTypesAndLayout) {
  write("b.comp", R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 8) in;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
struct Light { float power; uint seed; };
layout(set = 1, binding = 3) uniform Block { float weights[2]; layout(row_major) mat2 turn; Light light; float16_t small; ivec2 size; };
void main() { imageStore(result, size, vec4(weights[1], turn[0].y, light.power + light.seed, small)); })");
  const Pass pass =
      load(with_step(R"("shader": "b.comp", "bind": {"result": "output"}, "values": {"weights": [1, "gain"],
      "turn": [1, 2, 3, 4], "light.power": -1, "1.3+68": 4294967295, "small": 1.5, "size": "half.size"})",
                     R"("parameters": {"gain": 1}, "images": {"half": {"scale": 0.1}}, )"));
  const Step& step = pass.program->steps[0];
  const std::vector<std::byte> bytes =
      KnownValues(*pass.program, {{"gain", "7"}}, {.frame{100, 31}}).fill(step.blocks[0], step);
  const auto word = [&](std::size_t offset) {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes.at(offset), sizeof value);
    return value;
  };
  for (const auto& [offset, value] : {std::pair(16, 7.0F), {32, 1.0F}, {36, 3.0F}, {48, 2.0F}, {64, -1.0F}})
    EXPECT_EQ(std::bit_cast<float>(word(offset)), value) << offset;
  EXPECT_EQ(word(68), UINT32_MAX);
  EXPECT_EQ(word(80), 0x3e00U);
  EXPECT_EQ(std::pair(word(88), word(92)), std::pair(10U, 4U));
}

TEST_F(OwnPassTest, ConstantsSetTheGroupSizeAndTheCode) {
  write("b.comp", R"(#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float level = 0.0;
layout(constant_id = 2) const bool lit = false;
layout(binding = 0, rgba16f) uniform writeonly image2D result;
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), vec4(level, lit, gl_WorkGroupSize.x, 1)); })");
  const Pass pass = load(with_step(
      R"("shader": "b.comp", "bind": {"result": "output"}, "constants": {"0": 4, "level": 0.5, "lit": true})"));
  EXPECT_THAT(pass.program->steps[0].interface.footprint, testing::ElementsAre(4, 1, 1));
  EXPECT_EQ(draw(pass), (Rgba{0.5, 1, 4, 1}));
}

// glslc declares two constants of that number.
TEST_F(OwnPassTest, AConstantThatIsAlsoTheGroupSizeSetsBoth) {
  write("b.comp", R"(#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint width = 1;
layout(binding = 0, rgba16f) uniform writeonly image2D result;
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), vec4(width, gl_WorkGroupSize.x, 0, 1)); })");
  EXPECT_EQ(
      draw(load(with_step(R"("shader": "b.comp", "bind": {"result": "output"}, "constants": {"0": 4})"))),
      (Rgba{4, 4, 0, 1}));
}

TEST_F(OwnPassTest, OurConstantsLeaveAUsersOfTheSameNumberAlone) {
  write("b.comp", R"(#version 450
layout(local_size_x = 8) in;
layout(constant_id = 105) const float level = 0.5;
layout(binding = 0, rgba16f) uniform writeonly image2D result;
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), vec4(level)); })");
  EXPECT_EQ(draw(load(with_step(R"("shader": "b.comp", "bind": {"result": "output"})")),
                 [](gpu::DeviceLimits& limits) { limits.few_registers = true; }),
            (Rgba{0.5, 0.5, 0.5, 0.5}));
}

TEST_F(OwnPassTest, TheLimitOnGroupsHoldsADispatchAndNoDraw) {
  const auto no_groups = [](gpu::DeviceLimits& limits) { limits.groups_per_axis = 0; };
  const Pass pass = load(with_step(
      R"("shader": "a.comp", "bind": {"scene": "input", "result": "output"}, "values": {"gain": 1, "taps": 1})"));
  EXPECT_THAT([&] { draw(pass, no_groups); },
              testing::ThrowsMessage<gpu::Unsupported>(HasSubstr("mine/a needs 1 groups")));
  write("b.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }");
  EXPECT_EQ(draw(load(with_step(R"("shader": "b.frag")")), no_groups), (Rgba{1, 1, 1, 1}));
}

// More bindings than are written at once, in sets with a gap, and more sets than one pool holds.
TEST_F(OwnPassTest, AStepMayBindManyOfEveryKindInAnySets) {
  std::string declared, sum, bind;
  for (int i = 0; i < 10; ++i) {
    declared += fmt::format("layout(set = 4, binding = {}) uniform texture2D t{};\n", 100 * i, i);
    sum += fmt::format(" + texture(sampler2D(t{}, wrap), vec2(7.5))", i);
    bind += fmt::format(R"(, "t{}": "input")", i);
  }
  write("b.frag", "#version 450\n" + declared + R"(layout(set = 0, binding = 9) uniform sampler wrap;
layout(set = 2, binding = 0) uniform Block { float start; };
layout(location = 0) out vec4 c;
void main() { c = vec4(start))" +
                      sum + "; }");
  const Pass pass = load(with_step(
      R"("shader": "b.frag", "values": {"start": 1}, "bind": {"wrap": "nearest-repeat")" + bind + "}"));
  EXPECT_EQ(draw(pass), (Rgba{3.5, 3.5, 3.5, 11}));

  gpu::Headless gpu({.device = "llvmpipe", .validate = validate, .own_shaders = own_shaders()});
  const auto kernel =
      pass.prepare(gpu, {.frame = std::make_shared<const Image>(Extent{8, 8})}, own_variant, 1);
  gpu.run([&](gpu::Recorder& recorder) {
    for (int frame = 0; frame < 40; ++frame) kernel->record(recorder, 0);
  });
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

// Two types that become one, and one type for two formats.
TEST_F(OwnPassTest, StorageImagesDeclareTheFormatsThatAreBound) {
  for (const std::string second : {"rgba8", "rgba32f"}) {
    write("b.comp", R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba32f) uniform image2D result;
layout(binding = 1, )" + second +
                        R"() uniform image2D spare;
void main() {
  ivec2 at = ivec2(i64vec2(gl_GlobalInvocationID.xy) << int64_t(gl_GlobalInvocationID.z));
  imageStore(result, at, vec4(2));
  imageStore(spare, at, vec4(1));
})");
    for (const std::string format : {"rgba16f", "rgba8"}) {
      EXPECT_EQ(draw(load(with_step(R"("shader": "b.comp", "bind": {"result": "output", "spare": "spare"})",
                                    R"("images": {"spare": {"format": ")" + format + "\"}}, "))),
                (Rgba{2, 2, 2, 2}));
    }
  }
}

TEST_F(OwnPassTest, TheInputMayBeAStorageImageAndDepthHidesNothingByDefault) {
  write("b.comp", R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform readonly image2D scene;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
layout(binding = 2) uniform sampler2D depth;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID);
  imageStore(result, at, imageLoad(scene, at) + float(texelFetch(depth, at, 0).r > 1e30));
})");
  EXPECT_EQ(
      draw(load(with_step(
          R"("shader": "b.comp", "bind": {"scene": "input", "result": "output", "depth": "depth nearest-clamp"})"))),
      (Rgba{1.25, 1.25, 1.25, 2}));
}

}  // namespace
}  // namespace rainbench::own
