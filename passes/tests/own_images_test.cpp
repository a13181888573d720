// Mip chains, images of other sizes and formats, and a manifest as the reference.
#include <cmath>

#include "passes/inputs/image_files.h"
#include "passes/tests/own_fixture.h"
#include "reference/numerics/storage.h"

namespace rainbench::own {
namespace {

// Shows each texel of a level at its own place.
constexpr const char* level_shader = R"(#version 450
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Push { int level; };
layout(location = 0) out vec4 c;
void main() { c = texelFetch(scene, min(ivec2(gl_FragCoord.xy), textureSize(scene, level) - 1), level); })";

Image speckled(Extent size, Format format) {
  Image image(size);
  std::uint32_t state = 1;
  for (Rgba& texel : image.texels()) {
    for (float& value : texel) value = static_cast<float>((state = state * 1664525 + 1013904223) >> 24) / 255;
  }
  reference::quantise(image, format);
  return image;
}

// Cuts each texel into as many parts as the result has texels, so that every share is a whole number of them.
Image halved_by_area(const Image& image) {
  Image half({std::max(image.width() / 2, 1U), std::max(image.height() / 2, 1U)});
  const auto overlap = [](int from, int to, int side, int parts) {
    return std::max(std::min((from + 1) * parts, (to + 1) * side) - std::max(from * parts, to * side), 0) /
           static_cast<double>(side);
  };
  for (std::uint32_t y = 0; y < image.height(); ++y) {
    for (std::uint32_t x = 0; x < image.width(); ++x) {
      for (std::uint32_t v = std::max(y / 2, 1U) - 1; v < std::min(y / 2 + 1, half.height()); ++v) {
        for (std::uint32_t u = std::max(x / 2, 1U) - 1; u < std::min(x / 2 + 1, half.width()); ++u) {
          const auto side = [&](std::uint32_t from, std::uint32_t to, std::uint32_t whole,
                                std::uint32_t parts) {
            return overlap(static_cast<int>(from), static_cast<int>(to), static_cast<int>(whole),
                           static_cast<int>(parts));
          };
          const double share =
              side(x, u, image.width(), half.width()) * side(y, v, image.height(), half.height());
          for (std::size_t c = 0; c < 4; ++c)
            half.at(u, v)[c] += static_cast<float>(share * image.at(x, y)[c]);
        }
      }
    }
  }
  return half;
}

TEST_F(OwnPassTest, EachLevelAveragesTheOneBeforeByAreaInLinearLight) {
  write("b.frag", level_shader);
  std::vector<Job> jobs;
  std::vector<Image> wanted;
  for (const auto& [size, format] : {std::pair(Extent{127, 95}, Format::rgba16f),
                                     {{96, 64}, Format::rgba16f},
                                     {{1, 70}, Format::rgba16f},
                                     {{1, 1}, Format::rgba8},
                                     {{67, 45}, Format::srgb8}}) {
    const Image frame = speckled(size, format);
    for (std::uint32_t level = 0; std::max(size.width, size.height) >> level > 0; ++level) {
      jobs.push_back(job_over(frame, format, {{"level", std::to_string(level)}}));
      wanted.push_back(level == 0 ? frame : halved_by_area(wanted.back()));
    }
  }
  const std::vector<Drawn> drawn = draw_each(
      load(with_step(R"("shader": "b.frag", "bind": {"scene": "input"}, "values": {"level": "level"})",
                     R"("parameters": {"level": 0}, )")),
      jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    float worst = 0;
    for (std::uint32_t y = 0; y < wanted[i].height(); ++y) {
      for (std::uint32_t x = 0; x < wanted[i].width(); ++x) {
        for (std::size_t c = 0; c < 4; ++c)
          worst = std::max(worst, std::abs(drawn[i].image.at(x, y)[c] - wanted[i].at(x, y)[c]));
      }
    }
    // A step of the format for each of the two dispatches.
    EXPECT_LE(worst, jobs[i].format == Format::srgb8 ? 0.018 : 0.001) << "job " << i;
    EXPECT_EQ(drawn[i].fault, "") << "job " << i;
  }
}

TEST_F(OwnPassTest, OnlyAnImageWhoseLevelsAreAskedForGetsAChainByDefault) {
  const auto chains = [&](const std::string& colour, const std::string& sampler = "") {
    write("b.frag", R"(#version 450
layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b; layout(location = 0) out vec4 c;
vec4 at(sampler2D image, float level) { return textureLod(image, vec2(0.5), level); }
void main() { c = texture(b, vec2(0)) + )" +
                        colour + "; }");
    return load(with_step(
                    fmt::format(R"("shader": "b.frag", "bind": {{"a": "input {}", "b": "depth"}})", sampler)))
        .program->steps[0]
        .chains;
  };
  for (const char* colour :
       {"at(a, 0)", "textureGrad(a, vec2(0), vec2(0), vec2(0))", "texelFetch(a, ivec2(0), 0)"})
    EXPECT_THAT(chains(colour), testing::IsEmpty()) << colour;
  for (const char* colour : {"at(a, 0) + at(a, 2)", "at(a, gl_FragCoord.x)", "texture(a, vec2(0), 1)",
                             "textureGrad(a, vec2(0), vec2(0), vec2(0, 1))"})
    EXPECT_THAT(chains(colour), testing::ElementsAre("input")) << colour;
  EXPECT_THAT(chains("at(a, 2)", "linear-clamp"), testing::IsEmpty());
  EXPECT_THAT(chains("at(a, 0)", "trilinear-repeat"), testing::ElementsAre("input"));
}

TEST_F(OwnPassTest, EveryKindOfImageMayHaveLevels) {
  Image checker({16, 16}, {0, 0, 0, 1});
  for (std::uint32_t i = 0; i < 128; ++i) checker.texels()[i] = {1, 1, 1, 1};
  write_colour(path("checker.png"), checker, Transfer::linear);
  write("b.frag",
        "#version 450\nlayout(binding = 0) uniform sampler2D a; layout(location = 0) out vec4 c; void main() "
        "{ c = textureLod(a, vec2(0), 9); }");
  write("stripes.frag",
        "#version 450\nlayout(location = 0) out float c; void main() { c = floor(gl_FragCoord.y / 2); }");
  Job job = job_over(checker);
  job.depth = std::make_shared<const Plane>(checker.size(), 0.5F);
  for (const char* image : {"quarter", "depth", "file", "drawn"}) {
    const Pass pass = load(fmt::format(
        R"({{"name": "mine", "images": {{"file": {{"file": "checker.png", "format": "r16f"}}, "drawn": {{"size": [3, 4], "format": "r32f"}}}},
        "steps": [{{"shader": "stripes.frag", "target": "drawn"}}, {{"shader": "b.frag", "bind": {{"a": "{}"}}}}]}})",
        image));
    EXPECT_EQ(draw_job(pass, job).image.at(0, 0)[0], 0.5) << image;
  }
}

TEST_F(OwnPassTest, AnImageMayHaveAFixedSizeAndFewChannels) {
  write(
      "fill.comp",
      "#version 450\nlayout(local_size_x = 4) in; layout(binding = 0, rgba8) uniform writeonly image2D to;\n"
      "void main() { imageStore(to, ivec2(gl_GlobalInvocationID), vec4(1, 0.5, 1, 0)); }");
  write("b.frag",
        "#version 450\nlayout(binding = 0) uniform sampler2D a; layout(location = 0) out vec4 c; void main() "
        "{ c = texelFetch(a, ivec2(19, 2), 0); }");
  for (const std::string format : {"r32f", "rg16f", "r16f", "r8"}) {
    EXPECT_EQ(
        draw(load(fmt::format(R"({{"name": "mine", "images": {{"h": {{"size": [20, 3], "format": "{}"}}}},
        "steps": [{{"shader": "fill.comp", "bind": {{"to": "h"}}}}, {{"shader": "b.frag", "bind": {{"a": "h"}}}}]}})",
                              format))),
        (Rgba{1, format == "rg16f" ? 0.5F : 0, 0, 1}))
        << format;
  }
}

TEST_F(OwnPassTest, AnOutputThatIsChangedInPlaceStartsAsTheInput) {
  const Drawn drawn = draw_job(alone("b.hlsl",
                                     "RWTexture2D<float4> frame; [numthreads(8, 8, 1)] void Tint(uint3 id : "
                                     "SV_DispatchThreadID) { frame[id.xy] = 2 * frame[id.xy]; }"));
  EXPECT_EQ(drawn.image.at(7, 7), (Rgba{0.5, 0.5, 0.5, 2}));
  EXPECT_EQ(drawn.fault, "");
}

TEST_F(OwnPassTest, AManifestAsTheReferenceTakesTheSameJob) {
  const auto gain = [](const std::string& values, const std::string& more) {
    return with_step(
        R"("shader": "a.comp", "bind": {"scene": "input", "result": "output"}, "values": {)" + values + "}",
        R"("parameters": {"gain": 2}, )" + more);
  };
  const std::string held = R"("reference": "plain/pass.json", )";
  write("plain/a.comp", copying_shader);
  write("plain/pass.json", gain(R"("gain": "gain", "taps": 1)", ""));
  const std::vector<Drawn> drawn =
      draw_each(load(gain(R"("gain": 2.002, "taps": 1)", held)), {grey_job(), grey_job({{"gain", "2.1"}})});
  EXPECT_EQ(drawn[0].fault, "");
  EXPECT_THAT(drawn[1].fault, AllOf(HasSubstr("the PSNR is 2"), HasSubstr("50 dB")));
  std::string rooted = copying_shader;
  write("plain/a.comp", rooted.replace(rooted.find("gain * taps"), 4, "sqrt(-gain)"));
  EXPECT_THAT(draw_job(load(gain(R"("gain": 2, "taps": 1)", held))).fault,
              HasSubstr("its reference is at fault"));
}

}  // namespace
}  // namespace rainbench::own
