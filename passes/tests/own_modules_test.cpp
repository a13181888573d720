// What compilers emit, and what Vulkan forbids of it.
#include <spirv-tools/libspirv.hpp>

#include "passes/tests/own_fixture.h"

namespace rainbench::own {
namespace {

const std::string fragment_start = "#version 450\nlayout(location = 0) out vec4 c;\n";

TEST_F(OwnPassTest, ANewerLanguageAndItsDebugRecordsAreNoFault) {
  gpu::Spirv words;
  ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2)
                  .Assemble(R"(
    OpCapability Shader
    OpExtension "SPV_KHR_non_semantic_info"
    OpExtension "SPV_KHR_relaxed_extended_instruction"
    OpExtension "SPV_GOOGLE_hlsl_functionality1"
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "shade" %colour
    OpExecutionMode %main OriginUpperLeft
    !0x00030003 !11 !1
    OpDecorate %colour Location 0
    OpDecorateString %colour UserSemantic "SV_Target"
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %pointer = OpTypePointer Output %float
    %colour = OpVariable %pointer Output
    %half = OpConstant %float 0.5
    !0x0005000c %void %unknown_record %debug !999
    !0x00051151 %void %forward_record %debug !1
    %main = OpFunction %void None %function
    %start = OpLabel
    OpStore %colour %half
    OpReturn
    OpFunctionEnd)",
                            &words));
  EXPECT_EQ(draw(alone("b.spv", {reinterpret_cast<const char*>(words.data()), 4 * words.size()})),
            (Rgba{0.5, 0, 0, 1}));
}

TEST_F(OwnPassTest, BlocksMayBeTightComputedOrLoweredToWords) {
  write("b.frag", R"(#version 450
#extension GL_EXT_scalar_block_layout : require
layout(constant_id = 0) const int reach = 1;
layout(binding = 0, scalar) uniform Tight { float first; vec3 tint; float gains[2]; };
layout(binding = 1) uniform Words { uvec4 words[1]; };
layout(binding = 2) uniform Taps { float weights[2 * reach + 1]; };
layout(location = 0) out vec4 c;
void main() { c = vec4(tint.z + gains[1], uintBitsToFloat(words[0].y), int(words[0].z), weights[2 * reach]); })");
  EXPECT_EQ(
      draw(load(with_step(
          R"("shader": "b.frag", "constants": {"reach": 2}, "values": {"tint": [1, 2, 3], "gains": [4, 5],
      "words": [{"float": "texel"}, {"int": -3}, 7], "weights": [1, 2, 3, 4, 6]})"))),
      (Rgba{8, 0.125, -3, 6}));
}

TEST_F(OwnPassTest, AnImageAndItsSamplerMayShareABinding) {
  write("b.hlsl", R"(Texture2D<float4> scene : register(t1); SamplerState how : register(s1);
float4 main(float2 uv : TEXCOORD0) : SV_Target { return scene.Sample(how, uv + 1); })");
  Image frame({2, 1}, {0, 0, 0, 1});
  frame.at(0, 0) = {1, 1, 1, 1};
  for (const auto& [bind, red] : {std::pair(R"("0.1": "input nearest-repeat")", 1.0F),
                                  {R"("scene": "input", "how": "nearest-repeat")", 1},
                                  {R"("0.1": "input")", 0}})
    EXPECT_EQ(
        draw_job(load(with_step(fmt::format(R"("shader": "b.hlsl", "bind": {{{}}})", bind))), job_over(frame))
            .image.at(0, 0)[0],
        red)
        << bind;
}

TEST_F(OwnPassTest, CoordinatesComeInAnyLengthAtAnyLocation) {
  EXPECT_EQ(
      draw(alone(
          "b.frag",
          fragment_start +
              "layout(location = 0) in vec3 idle; layout(location = 2) in vec4 at; void main() { c = at; }")),
      (Rgba{0.0625, 0.0625, 0, 1}));
  EXPECT_EQ(
      draw(alone("b.frag", fragment_start + "layout(location = 0) in vec3 at; void main() { c = at.xyzx; }")),
      (Rgba{0.0625, 0.0625, 0, 0.0625}));
}

TEST_F(OwnPassTest, AChannelThatIsNotWrittenIsZeroOrAnAlphaOfOne) {
  const std::map<std::string, std::string> shaders{
      {"store.hlsl",
       "RWTexture2D<float2> result; [numthreads(4, 4, 1)] void main(uint3 id : SV_DispatchThreadID) { "
       "result[id.xy] = 0.5; }"},
      {"narrow.frag", "#version 450\nlayout(location = 0) out vec2 c; void main() { c = vec2(0.5); }"},
      {"part.frag", fragment_start + "void main() { c.r = 0.5; c.g = 0.5; }"},
      {"passed.frag",
       fragment_start + "void shade(out vec4 to) { to.rg = vec2(0.5); } void main() { shade(c); }"},
      {"shuffled.frag", fragment_start + "void main() { c = vec4(0.5, 0.5, c.ba); }"},
      {"part.hlsl", "void main(out float4 c : SV_Target) { c.rg = 0.5; }"}};
  for (const auto& [name, source] : shaders)
    EXPECT_EQ(draw(alone(name, source)), (Rgba{0.5, 0.5, 0, 1})) << name;
}

// Only the first and last rows are asked for, as a benchmark asks for a few.
TEST_F(OwnPassTest, APixelThatAFragmentShaderLeavesIsFoundInAnyRowAndFormat) {
  const std::string test = "if (gl_FragCoord.xy == vec2(2.5, 3.5))";
  const std::map<std::string, std::string> shaders{
      {"return.frag", fragment_start + "void main() { " + test + " return; c = vec4(0); }"},
      {"passed.frag", fragment_start + "void shade(out vec4 to) { " + test +
                          " return; to = vec4(1); } void main() { shade(c); }"},
      {"site.glsl", "void mainImage(out vec4 c, vec2 p) { if (p == vec2(2.5, 4.5)) return; c = vec4(1); }"},
      {"return.hlsl",
       "void main(float4 p : SV_Position, out float4 c : SV_Target) { if (all(p.xy == float2(2.5, 3.5))) "
       "return; c = 1; }"}};
  for (const auto& [name, source] : shaders) {
    for (const Drawn& drawn :
         draw_each(alone(name, source), {grey_job(), job_over(Image({8, 8}), Format::srgb8)}))
      EXPECT_EQ(drawn.fault, "1 of 64 pixels were never written, the first at (2, 3)") << name;
  }
  const Pass branches =
      alone("b.frag", fragment_start + "void main() { " + test + " { c = vec4(1); return; } c = vec4(2); }");
  EXPECT_FALSE(branches.program->steps[0].may_leave_pixels);
  EXPECT_EQ(
      draw_job(alone("b.frag", fragment_start +
                                   "void main() { for (int i = 0; i < gl_FragCoord.x; ++i) c = vec4(1); }"))
          .fault,
      "");
}

TEST_F(OwnPassTest, AFailureWithoutAReferenceSaysWhatWasWrong) {
  const Pass root =
      alone("b.glsl", "void mainImage(out vec4 c, vec2 p) { c = inversesqrt(texture(iChannel0, p)); }");
  const std::vector<Drawn> drawn = draw_each(
      root, {grey_job(), job_over(Image({1, 1}, {-1, 1, 1, 1})), job_over(Image({1, 1}, {0, 1, 1, 1}))});
  EXPECT_EQ(drawn[0].fault, "");
  EXPECT_THAT(drawn[1].fault, HasSubstr("are NaN on negative input"));
  EXPECT_THAT(drawn[2].fault, HasSubstr("are infinite"));
}

TEST_F(OwnPassTest, WhatVulkanForbidsIsRefusedByName) {
  const std::string plain = "layout(binding = 0) uniform sampler2D scene;\n";
  const std::string apart =
      "layout(binding = 0) uniform texture2D scene; layout(binding = 1) uniform sampler how;\n";
  const std::vector<std::array<std::string, 4>> cases{
      {plain, "textureLod(scene, vec2(1), 0)", "input linear-texel", "accepted"},
      {plain, "texture(scene, vec2(1))", "input linear-texel", "linear-texel only with"},
      {plain, "textureLodOffset(scene, vec2(1), 0, ivec2(1))", "input linear-texel",
       "linear-texel only with"},
      {apart, "textureProjLod(sampler2D(scene, how), vec3(1), 0)", "input linear-texel",
       "linear-texel only with"},
      {plain, "texelFetch(scene, ivec2(1), 2)", "input linear-clamp", "fetches from a level above 0"},
      {plain, "textureGatherOffset(scene, vec2(1), ivec2(0, 999))", "input", "an offset of 999 texels"},
      {"layout(binding = 0) uniform sampler2DShadow scene;\n", "vec4(texture(scene, vec3(1)))", "depth",
       "depth comparison"},
      {"layout(binding = 0) uniform samplerCube scene; layout(binding = 1) uniform usampler2D b;\n",
       "texture(scene, vec3(1)) + texture(b, vec2(1))", "input",
       "'scene' is no 2D image of floats with one sample; 'b' is no 2D image"}};
  for (const auto& [declared, colour, bind, wanted] : cases) {
    write("b.frag", fmt::format("{}{}void main() {{ c = {}; }}", fragment_start, declared, colour));
    EXPECT_THAT(
        refusal(with_step(fmt::format(R"("shader": "b.frag", "bind": {{"scene": "{}"}})", bind)), true),
        HasSubstr(wanted));
  }
}

TEST_F(OwnPassTest, ZeroedSharedMemoryAndReadsOutsideAnImageAreEnabled) {
  EXPECT_EQ(draw(alone("b.comp", R"(#version 450
#extension GL_EXT_null_initializer : require
layout(local_size_x = 8) in;
layout(binding = 0) uniform sampler2D scene; layout(binding = 1, rgba16f) uniform writeonly image2D result;
shared float zero = {};
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), vec4(zero, texelFetch(scene, ivec2(-9), 0).r, 1, 1)); })")),
            (Rgba{0, 0, 1, 1}));
}

}  // namespace
}  // namespace rainbench::own
