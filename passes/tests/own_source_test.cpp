// Source as people keep it.
#include <nlohmann/json.hpp>

#include "passes/own/draft.h"
#include "passes/tests/own_fixture.h"

namespace rainbench::own {
namespace {

TEST_F(OwnPassTest, SourceIsTakenAsPeopleSaveIt) {
  write("common dir/tint.hlsli",
        "\xef\xbb\xbf// no numthreads here\r\nfloat4 Tint() { return float4(1, 0.5, 0, 1); }\r\n");
  write(
      "shaders/both.hlsl",
      "\xef\xbb\xbf#include \"../common dir/tint.hlsli\"\r\nRWTexture2D<float4> result;\r\n"
      "[numthreads(8, 8, 1)]\r\nvoid CS(uint3 id : SV_DispatchThreadID) { result[id.xy] = Tint().bgra; }\r\n"
      "/* [numthreads(1, 1, 1)] */ float4 PS() : SV_Target { return Tint(); }\r\n");
  EXPECT_EQ(draw(load(with_step(R"("shader": "shaders\\both.hlsl", "entry": "PS")"))), (Rgba{1, 0.5, 0, 1}));
  EXPECT_EQ(
      draw(load(with_step(R"("shader": "shaders/both.hlsl", "entry": "CS", "bind": {"result": "output"})"))),
      (Rgba{0, 0.5, 1, 1}));
}

TEST_F(OwnPassTest, AnIncludeBehindALinkIsTheFileThatGlslcFinds) {
  link("effects", "engine/effects");
  write("gain.glsl", "#define OUTER 0.25\n");
  write("engine/gain.glsl", "#define INNER 0.5\n");
  for (const std::string mark : {"", "\xef\xbb\xbf"}) {
    write("engine/effects/a.frag",
          mark + "#version 450\n#include \"../gain.glsl\"\n#include \"../../gain.glsl\"" + R"(
layout(location = 0) out vec4 colour;
void main() { colour = vec4(INNER, OUTER, 0, 1); })");
    EXPECT_EQ(draw(load(with_step(R"("shader": "effects/../effects/a.frag")"))), (Rgba{0.5, 0.25, 0, 1}));
  }
}

TEST_F(OwnPassTest, AFileMayIncludeItselfOnlyBehindAGuard) {
  write(
      "b.frag",
      "#version 450\n#include \"one.glsl\"\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }");
  write("two.glsl", "#include \"one.glsl\"\n");
  write("one.glsl", "#ifndef ONE\n#define ONE\n#include \"two.glsl\"\n#endif\n");
  EXPECT_EQ(refusal(with_step(R"("shader": "b.frag")")), "accepted");
  write("one.glsl", "#include \"two.glsl\"\n");
  EXPECT_THAT(refusal(with_step(R"("shader": "b.frag")")), HasSubstr("includes itself"));
  write("one.glsl", "\xef\xbb\xbf#include \"absent.glsl\"\n");
  EXPECT_THAT(refusal(with_step(R"("shader": "b.frag")")),
              testing::AllOf(HasSubstr("absent.glsl"), HasSubstr("one.glsl:1")));
}

TEST_F(OwnPassTest, DefinesAndIncludeFoldersReachTheCompiler) {
  write("lib/tint.glsl", "#pragma once\nconst float green = GREEN;\n");
  write("b.frag", R"(#version 450
#include <tint.glsl>
#include </tint.glsl>
#if !LIT
#include <absent.glsl>
#endif
layout(location = 0) out vec4 c;
void main() { c = vec4(TAPS, green, 0, 1); })");
  EXPECT_EQ(
      draw(load(with_step(
          R"x("shader": "b.frag", "include": ["lib"], "defines": {"TAPS": 8, "LIT": true, "GREEN": "(1.0 / 2.0)"})x"))),
      (Rgba{8, 0.5, 0, 1}));
}

TEST_F(OwnPassTest, HlslRegistersOfOneNumberAreBoundByName) {
  write("a.hlsl", R"(Texture2D<float4> scene : register(t0); SamplerState wrap : register(s0);
RWTexture2D<float4> result : register(u0); cbuffer Knobs : register(b0) { float gain; };
Texture2D<float4> switched_off : register(t1); cbuffer Idle : register(b1) { float2 idle; };
[numthreads(8, 8, 1)] void Blit(uint3 id : SV_DispatchThreadID) { result[id.xy] = gain * scene.SampleLevel(wrap, 7.5, 0); })");
  const std::string step =
      R"("shader": "a.hlsl", "values": {"0.0+0": 2, "idle": [1, 2]}, "bind": {"scene": "input", "result": "output", )";
  EXPECT_EQ(draw(load(with_step(step + R"("switched_off": "quarter"})"))), (Rgba{0.5, 0.5, 0.5, 2}));
  EXPECT_THAT(refusal(with_step(step + R"("switched_of": "quarter"})")),
              HasSubstr("unknown image, sampler or buffer 'switched_of'"));
}

TEST_F(OwnPassTest, TheStageAndTheEntryPointAreFoundOrAskedFor) {
  write("two.hlsl", R"(#define GROUP [numthreads(8, 8, 1)]
RWTexture2D<float4> result;
GROUP void Hidden(uint3 id : SV_DispatchThreadID) { result[id.xy] = 2; }
float4 First() : SV_Target { return 1; } float4 Second() : SV_Target { return 0; })");
  EXPECT_THAT(refusal(with_step(R"("shader": "two.hlsl")")),
              HasSubstr(R"(with "entry", one of First, Second)"));
  EXPECT_EQ(draw(load(with_step(R"("shader": "two.hlsl", "entry": "Hidden", "bind": {"result": "output"})"))),
            (Rgba{2, 2, 2, 2}));
  write("both.glsl", R"(#version 450
#ifdef COMPUTE
layout(local_size_x = 8) in; layout(rgba8) uniform image2D result;
void main() { imageStore(result, ivec2(gl_GlobalInvocationID), vec4(2)); }
#else
out vec4 c; void main() { c = vec4(3); }
#endif
)");
  EXPECT_EQ(draw(load_file("both.glsl")), (Rgba{3, 3, 3, 3}));
}

TEST_F(OwnPassTest, AnotherLanguageIsNamedWithWhatToDo) {
  write("b.comp",
        "RWTexture2D<float4> result; [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { "
        "result[id.xy] = 2; }");
  const std::string step = R"("shader": "b.comp", "bind": {"result": "output"})";
  EXPECT_THAT(refusal(with_step(step)), testing::EndsWith(R"(looks like HLSL: give "language": "hlsl")"));
  EXPECT_EQ(draw(load(with_step(step + R"(, "language": "hlsl")"))), (Rgba{2, 2, 2, 2}));
  for (const auto& [file, language] :
       {std::pair("b.slang", "Slang"), {"b.wgsl", "WGSL"}, {"b.shader", "ShaderLab"}}) {
    write(file, "anything");
    EXPECT_THAT(refusal(with_step(fmt::format(R"("shader": "{}")", file))),
                AllOf(HasSubstr(language), HasSubstr("give its SPIR-V")));
  }
}

TEST_F(OwnPassTest, GlslForWebGlRunsWithItsLooseUniforms) {
  write("b.frag", R"(precision mediump float;
varying vec2 uv;
uniform sampler2D texture;
uniform highp float gain, idle;
#ifdef NEVER
uniform vec3 gain;
#endif
uniform vec2 shift = vec2(0.5, -1.0);
void main() { float sum; sum += texture2D(texture, uv).r * gain; gl_FragColor = vec4(sum, shift, 1); })");
  EXPECT_EQ(
      draw(load(with_step(R"("shader": "b.frag", "bind": {"texture": "input"}, "values": {"gain": 3})"))),
      (Rgba{0.75, 0.5, -1, 1}));
}

TEST_F(OwnPassTest, GlslForWebGl2DeclaresItsOwnOutput) {
  EXPECT_EQ(draw(alone("two.frag",
                       "#version 300 es\nprecision highp float;\nlayout(location = 0) out vec4 o;\n"
                       "void main() { o = vec4(0.5); }")),
            (Rgba{0.5, 0.5, 0.5, 0.5}));
}

TEST_F(OwnPassTest, NeitherAColourInputNorADefaultBehindAConditionIsGuessed) {
  write("tinted.frag", "varying vec4 v_color; void main() { gl_FragColor = v_color; }");
  EXPECT_THAT(refusal(with_step(R"("shader": "tinted.frag")")), HasSubstr("named as a colour"));
  write("either.frag",
        "#if 1\nuniform float gain = 0.25;\n#else\nuniform float gain = 4.0;\n#endif\n"
        "void main() { gl_FragColor = vec4(gain); }");
  EXPECT_THAT(refusal(with_step(R"("shader": "either.frag")")), HasSubstr("gain"));
  EXPECT_EQ(draw(load(with_step(R"("shader": "either.frag", "values": {"gain": "size.y"})")))[0],
            grey_job().frame->size().height);
}

TEST_F(OwnPassTest, ShadertoysAxisPointsUpAndItsImagesStayUpright) {
  Image frame({4, 2}, {0, 0, 0, 1});
  frame.at(0, 0) = {1, 0, 0, 1};
  write("b.glsl", R"(uniform float gain;
void mainImage(out vec4 colour, vec2 at) {
  vec2 uv = at / iResolution.xy;
  float reads = texture(iChannel0, uv).r + textureLod(iChannel0, uv, 0.0).r + texelFetch(iChannel0, ivec2(gl_FragCoord.xy), 0).r;
  colour.rgb = vec3(reads, at.y, gain * iTime + float(iFrame) + iChannelResolution[0].x + iMouse.x);
})");
  for (const std::string stage : {"fragment", "compute"}) {
    const Pass pass =
        load(with_step(R"("shader": "b.glsl", "values": {"gain": 10}, "stage": ")" + stage + '"'));
    EXPECT_TRUE(pass.reads.clock);
    EXPECT_THAT(pass.program->steps[0].chains, testing::IsEmpty());
    const Image drawn =
        draw_job(pass, job_over(frame, Format::rgba16f, pass.at_frame({{"time", "1"}}, 2, 4))).image;
    EXPECT_EQ(drawn.at(0, 0), (Rgba{3, 1.5, 15 + 6 + 4, 1})) << stage;
    EXPECT_EQ(drawn.at(0, 1), (Rgba{0, 0.5, 15 + 6 + 4, 1})) << stage;
  }
}

TEST_F(OwnPassTest, AShadertoyMayDeclareTheSitesNamesItself) {
  EXPECT_EQ(draw(alone("b.frag", R"(#version 300 es
uniform vec2 iResolution; uniform float iTimeDelta; uniform sampler2D iChannel0;
void mainImage(out vec4 colour, in vec2 at) { colour += vec4(iResolution.y, round(1.0 / iTimeDelta), texture(iChannel0, at).r, 0); })")),
            (Rgba{8, 60, 0.25, 1}));
}

TEST_F(OwnPassTest, AShaderAloneIsNamedAfterItsFileAndToldAllThatItLacks) {
  const std::string copy = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }";
  EXPECT_EQ(alone("wet glass (2).v3.glsl", copy).name, "wet-glass--2-");
  EXPECT_EQ(alone("rain.glsl", copy).name, "my-rain");
  EXPECT_THAT([&] { static_cast<void>(load_file("a.comp")); },
              testing::ThrowsMessage<InputError>(
                  AllOf(HasSubstr("rainbench manifest"), HasSubstr(R"("gain" (1 float), "taps" (1 int))"))));
  EXPECT_THAT(
      refusal(
          R"({"name": "mine", "steps": [{"shader": "a.comp", "bind": {"scene": null}}, {"shader": "a.comp"}]})"),
      AllOf(HasSubstr(R"(steps[0].bind needs an image for "scene" (read), "result" (written))"),
            HasSubstr("steps[1].values needs")));
}

TEST_F(OwnPassTest, ADraftListsEverythingAndRunsOnceItsNullsAreFilled) {
  write("b.frag", R"(#version 450
layout(constant_id = 3) const float share = 0.1;
layout(binding = 0) uniform texture2D scene; layout(binding = 1) uniform sampler how; layout(binding = 2) uniform samplerCube sky;
layout(location = 0) out vec4 c;
void main() { c = textureLod(sampler2D(scene, how), vec2(0.5), share); })");
  ShaderCache shaders;
  auto draft = nlohmann::json::parse(draft_manifest({{"a.comp"}, {"b.frag"}}, path(""), shaders).manifest);
  EXPECT_EQ(draft, nlohmann::json::parse(R"({"name": "b", "images": {"step-1": {"scale": 1}}, "steps": [
      {"shader": "a.comp", "bind": {"scene": "input", "result": "step-1"}, "values": {"gain": null, "taps": null, "idle": 0}},
      {"shader": "b.frag", "bind": {"scene": "step-1", "how": "trilinear-clamp", "sky": "input"}, "constants": {"share": 0.1}}]})"));
  draft["steps"][0]["values"].update({{"gain", 2}, {"taps", 3}});
  EXPECT_EQ(draw(load(draft.dump())), (Rgba{1.5, 1.5, 1.5, 6}));
}

}  // namespace
}  // namespace rainbench::own
