// Buffers that last, and draws of a manifest's own vertices.
#include <nlohmann/json.hpp>

#include "passes/own/draft.h"
#include "passes/tests/own_fixture.h"

namespace rainbench::own {
namespace {

class OwnParticlesTest : public OwnPassTest {
 protected:
  void SetUp() override {
    OwnPassTest::SetUp();
    compute("add.comp", "items[i] += step;");
    write("show.frag",
          "#version 450\nlayout(binding = 0) readonly buffer Items { float items[]; }; out vec4 c;\n"
          "void main() { c = vec4(items[0], items[1], items.length(), 1); }");
    write("dot.vert",
          "#version 450\nin vec2 pixel; in float shade; out float level;\n"
          "void main() { gl_Position = vec4(pixel / 4 - 1, 0, 1); gl_PointSize = 1; level = shade; }");
    write("dot.frag",
          "#version 450\nin float level; out vec4 c; void main() { c = vec4(level, 0, 0, 0.5); }");
  }

  void compute(const std::string& name, const std::string& body) const {
    write(name, R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Items { float items[]; };
layout(binding = 1) buffer Words { uint words[]; } counted;
layout(push_constant) uniform Push { float step; };
void main() { uint i = gl_GlobalInvocationID.x; )" +
                    body + " }");
  }
  void write_floats(const std::string& name, const std::vector<float>& numbers) const {
    write(name, {reinterpret_cast<const char*>(numbers.data()), sizeof(float) * numbers.size()});
  }

  // Adds `step` to each item in each frame, and shows the first two.
  static std::string adding(const std::string& more, const std::string& buffer = "",
                            const std::string& step = "1") {
    return fmt::format(
        R"({{"name": "mine", "parameters": {{"count": 3}}, "buffers": {{"a": {{"count": "count", "stride": 4{}}}}}, {}
      "steps": [{{"shader": "add.comp", "items": "count", "bind": {{"Items": "a"}}, "values": {{"step": {}}}}},
                {{"shader": "show.frag", "bind": {{"Items": "a"}}}}]}})",
        buffer, more, step);
  }
  // A point for each three floats of dots.bin.
  static std::string dots(const std::string& step) {
    return R"({"name": "mine", "buffers": {"dots": {"count": 2, "stride": 12, "file": "dots.bin"}}, "steps": [{"vertex": "dot.vert",
      "shader": "dot.frag", "topology": "points", )" +
           step + "}]}";
  }
  static std::string error_of(const Pass& pass) {
    try {
      return draw_job(pass).fault;
    } catch (const gpu::Error& error) {
      return error.what();
    }
  }
};

TEST_F(OwnParticlesTest, ABufferLastsFromItsFileThroughTheSetUpAndTheWarmUp) {
  write_floats("first.bin", {100});
  const std::string setup =
      R"("setup": [{"shader": "add.comp", "items": 1, "bind": {"Items": "a"}, "values": {"step": 20}}], "warm_up": 4, )";
  const Drawn drawn = draw_job(load(adding(setup, R"(, "file": "first.bin")")));
  EXPECT_EQ(drawn.image.at(0, 0), (Rgba{125, 25, 3, 1}));
  EXPECT_EQ(drawn.fault, "");
  EXPECT_EQ(draw(load(adding(setup, R"(, "clear": true)"))), (Rgba{1, 1, 3, 1}));
  EXPECT_EQ(draw(load(adding(R"("warm_up": 3, )", "", R"("frame")")))[0], 0 + 1 + 2 + 3);
}

TEST_F(OwnParticlesTest, EachFrameOfASequenceGoesOnFromTheOneBeforeInAnyOrder) {
  set_own_passes({load(adding(R"("warm_up": 1, )", "", R"("time")"))});
  const Pass& pass = all_passes().back();
  gpu::Headless gpu({.device = "llvmpipe", .validate = validate, .own_shaders = own_shaders()});
  const auto at = [&](std::uint32_t frame) { return pass.at_frame({{"time", "1"}}, frame, 1); };
  const auto kernel = pass.prepare(gpu, grey_job(at(0)), own_variant, 2);
  for (const std::uint32_t frame : {0, 1, 2, 5, 3}) {
    kernel->change(at(frame));
    kernel->poison();
    gpu.run([&](gpu::Recorder& recorder) { kernel->record(recorder, 1); });
    EXPECT_EQ(kernel->read(1, {})[0].at(0, 0, 0), (frame + 1) * (frame + 2) / 2) << frame;
  }
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

TEST_F(OwnParticlesTest, AnImageThatIsKeptLastsToo) {
  write("one.frag", "#version 450\nout vec4 c; void main() { c = vec4(1); }");
  const std::string manifest =
      R"({"name": "mine", "images": {"trail": {"keep": KEEP}}, "warm_up": 2, "steps": [
      {"shader": "one.frag", "target": "trail", "blend": "add"},
      {"shader": "a.comp", "bind": {"scene": "trail", "result": "output"}, "values": {"gain": 1, "taps": 1}}]})";
  for (const auto& [keep, sum] : {std::pair("true", 3.0F), {"false", 1}})
    EXPECT_EQ(draw(load(std::string(manifest).replace(manifest.find("KEEP"), 4, keep))),
              (Rgba{sum, sum, sum, sum}));
}

TEST_F(OwnParticlesTest, TheLastGroupMayRunPastTheCountAndNoFurther) {
  EXPECT_EQ(error_of(load(adding(""))), "");
  for (const char* stray : {"items[i + 1] += step;", "items[i + 900] = 0 * step;"}) {
    compute("add.comp", stray);
    EXPECT_THAT(error_of(load(adding(""))), HasSubstr("wrote into the guard after 'a'")) << stray;
  }
}

TEST_F(OwnParticlesTest, IndirectArgumentsAreReadBackBeforeTheyAreUsed) {
  const auto dispatching = [&](const std::string& groups) {
    compute("count.comp", "if (i < 4) counted.words[i] = uvec4(9, " + groups + ", 1, 1)[i];");
    return load(R"({"name": "mine", "buffers": {"a": {"bytes": 64}, "args": {"bytes": 16}}, "steps": [
      {"shader": "count.comp", "items": 4, "bind": {"counted": "args"}},
      {"shader": "add.comp", "indirect": "args+4", "bind": {"Items": "a"}, "values": {"step": 2}},
      {"shader": "show.frag", "bind": {"Items": "a"}}]})");
  };
  EXPECT_EQ(draw(dispatching("1")), (Rgba{2, 2, 16, 1}));
  EXPECT_EQ(draw(dispatching("0")), (Rgba{0, 0, 16, 1}));
  EXPECT_THAT(error_of(dispatching("4000000000u")),
              HasSubstr("the indirect arguments of mine/add in 'args' are 4000000000, 1, 1"));
}

TEST_F(OwnParticlesTest, ADrawStartsFromTheInputAndBlendsOnlyItsColour) {
  write_floats("dots.bin", {0.5, 0.5, 1, 0.5, 0.5, 2});
  const std::string fed = R"("attributes": {"pixel": "dots", "1": "dots+8"}, "vertices": 2, "blend": )";
  for (const auto& [blend, red, green] :
       {std::tuple("alpha", 1.3125F, 0.0625F), {"premultiplied", 2.5625, 0.0625}, {"add", 3.25, 0.25}}) {
    const Image drawn = draw_job(load(dots(fed + '"' + blend + '"'))).image;
    EXPECT_EQ(drawn.at(0, 0), (Rgba{red, green, green, 1})) << blend;
    EXPECT_EQ(drawn.at(1, 0), (Rgba{0.25, 0.25, 0.25, 1})) << blend;
  }
  EXPECT_EQ(
      draw(load(dots(
          R"("attributes": {"pixel": "dots instance", "shade": "dots+8 instance"}, "vertices": 1, "instances": 2)"))),
      (Rgba{2, 0, 0, 0.5}));
}

// In GLSL and in HLSL, whose rows are its columns.
TEST_F(OwnParticlesTest, TheCameraPlacesAPointAndTheFramesDepthHidesIt) {
  write("place.vert",
        "#version 450\nuniform mat4 to_clip; uniform vec3 at; void main() { gl_Position = to_clip * vec4(at, "
        "1); gl_PointSize = 1; }");
  write("place.hlsl",
        "float4x4 to_clip; float3 at; float4 VS([[vk::builtin(\"PointSize\")]] out float size : PSIZE) : "
        "SV_Position { size = 1; return mul(to_clip, float4(at, 1)); }");
  write("one.frag", "#version 450\nout vec4 c; void main() { c = vec4(1); }");
  // Looking along x from (1, 2, 3), with 90 degrees of view, this lies 5 m ahead, in pixel (6, 1).
  const Settings camera{{"camera", "1,2,3"}, {"yaw", "90"}, {"fov", "90"}};
  std::vector<Job> jobs;
  for (const float wall : {5.1F, 4.9F}) {
    for (const std::optional<DepthBuffer>& buffer :
         {std::optional<DepthBuffer>(), {DepthBuffer{DepthFormat::d16, true}}}) {
      jobs.push_back(grey_job(camera));
      jobs.back().depth = std::make_shared<const Plane>(Extent{8, 8}, wall);
      jobs.back().depth_buffer = buffer;
    }
  }
  for (const char* vertex : {"place.vert", "place.hlsl"}) {
    const std::vector<Drawn> drawn =
        draw_each(load(with_step(fmt::format(
                      R"("vertex": "{}", "shader": "one.frag", "vertices": 1, "topology": "points",
        "depth_test": true, "values": {{"to_clip": "view_projection", "at": [6, 5.125, -0.125]}})",
                      vertex))),
                  jobs);
    for (std::size_t i = 0; i < jobs.size(); ++i)
      EXPECT_EQ(drawn[i].image.at(6, 1)[0], i < 2 ? 1 : 0.25) << vertex << i;
  }
}

TEST_F(OwnParticlesTest, OnlyAPassWithAtomicsMayDrawInAnyOrder) {
  compute("list.comp", "if (i < 2) items[3 * atomicAdd(counted.words[0], 1) + 2] = i;");
  write_floats("dots.bin", {0.5, 0.5, 0, 0.5, 0.5, 0});
  const Pass pass = load(
      R"({"name": "mine", "buffers": {"dots": {"count": 2, "stride": 12, "file": "dots.bin"}, "n": {"bytes": 4, "clear": true}},
      "steps": [{"shader": "list.comp", "items": 2, "bind": {"Items": "dots", "Words": "n"}}, {"vertex": "dot.vert", "shader": "dot.frag",
      "topology": "points", "attributes": {"pixel": "dots", "shade": "dots+8"}, "vertices": 2, "blend": "alpha"}]})");
  set_own_passes({pass});
  gpu::Headless gpu({.device = "llvmpipe", .validate = validate, .own_shaders = own_shaders()});
  std::vector<Output> runs = run_kernel(gpu, pass, grey_job(), own_variant).outputs;
  const auto fault = [&] { return pass.reference(grey_job(), {.actual = &runs})[0].rules.fault; };
  EXPECT_NEAR(runs.at(*pass.compared_stage).at(0, 0, 0), 0.75 / 1.75, 1e-6);
  EXPECT_GT(runs.at(*pass.compared_stage).at(0, 0, 3), runs.at(*pass.compared_stage).at(1, 1, 3));
  runs[1].at(0, 0, 0) = 0.3125;
  EXPECT_EQ(fault(), "");
  runs.back().at(0, 0, 0) = 0.2F;
  EXPECT_THAT(fault(), HasSubstr("more than the order of their draws explains"));
  EXPECT_TRUE(load(adding("")).repeats_exactly);
}

TEST_F(OwnParticlesTest, ARefusalNamesTheKeyAndTheLimit) {
  write_floats("dots.bin", {0, 0, 0, 0, 0, 0});
  write("wide.frag",
        "#version 450\nlayout(location = 0) in vec2 other; out vec4 c; void main() { c = other.xyxy; }");
  write("flat.vert", "#version 450\nout float level; void main() { gl_Position = vec4(level = 0); }");
  const std::string fed = R"("attributes": {"pixel": "dots", "shade": "dots+8"}, )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {dots(fed + R"("vertices": 2)"), "accepted"},
      {dots(R"("vertices": null)"), "steps[0].attributes needs \"BUFFER+OFFSET\" for"},
      {dots(fed + R"("instances": 2)"), "steps[0].vertices needs a count"},
      {dots(fed + R"("vertices": "2 * many")"), "steps[0].vertices: unknown parameter 'many'"},
      {dots(fed + R"("vertices": "2 + 2")"), "a factor"},
      {dots(fed + R"("vertices": 3)"), "steps[0].attributes: it draws 3 vertices, and 'dots' holds 2"},
      {dots(fed + R"("vertices": 2, "instances": 1e9)"), "over the limit of 1073741824"},
      {dots(fed + R"("indirect": "dots+12")"),
       "steps[0].indirect: it needs 28 bytes of 'dots', which has 24"},
      {dots(fed + R"("indirect": "dots", "vertices": 2)"), "give only one"},
      {dots(fed + R"("vertices": 2, "blend": "multiply")"), "unknown blend 'multiply'"},
      {dots(R"("attributes": {"pixel": "dots+8", "shade": "dots"}, "vertices": 2)"),
       "do not fit in the stride of 12"},
      {dots(R"("attributes": {"pixel": "dot", "shade": "dots"}, "vertices": 2)"), "did you mean 'dots'"},
      {with_step(R"("vertex": "flat.vert", "shader": "wide.frag", "vertices": 3)"),
       "the vertex shader has no such output"},
      {with_step(R"("vertex": "flat.vert", "shader": "dot.frag", "vertices": 3, "topology": "points")"),
       "gl_PointSize"},
      {with_step(R"("shader": "flat.vert")"), R"(give a vertex shader as "vertex")"},
      {with_step(R"("shader": "dot.frag", "instances": 3)"), R"(it needs "vertex")"},
      {with_step(R"("shader": "add.comp")"), R"(bind needs a buffer for "Items" (stride 4))"},
      {adding("", R"(, "bytes": 4)"), R"(buffers.a: give its "bytes", or else)"},
      {with_step(R"("shader": "dot.frag")", R"("buffers": {"b": {"count": 1e9, "stride": 32}}, )"),
       "buffers.b: its 32000000000 bytes are over the limit"},
      {with_step(R"("shader": "dot.frag")", R"("buffers": {"b": {"bytes": 4, "file": "dots.bin"}}, )"),
       "it has 24 bytes, and the buffer 4"},
      {adding(R"("warm_up": 1e6, )"), "warm_up: it must be a whole number from 0 to 10000"},
      {adding(R"("setup": [{"shader": "show.frag", "bind": {"Items": "a"}}], )"),
       "setup[0]: the set-up writes 'output'"}};
  for (const auto& [manifest, wanted] : cases) EXPECT_THAT(refusal(manifest), HasSubstr(wanted)) << manifest;
  const Pass pass = load(adding(""));
  EXPECT_THAT([&] { draw_job(pass, grey_job({{"count", "67108864"}})); },
              testing::ThrowsMessage<gpu::Unsupported>(HasSubstr("the device's buffers end at")));
}

TEST_F(OwnParticlesTest, ADraftJoinsAVertexShaderToTheFragmentShaderAfterIt) {
  ShaderCache shaders;
  EXPECT_EQ(
      nlohmann::json::parse(
          draft_manifest({{"add.comp"}, {"dot.vert"}, {"dot.frag"}}, path(""), shaders).manifest)["steps"],
      nlohmann::json::parse(
          R"([{"shader": "add.comp", "items": null, "bind": {"Items": null, "counted": "input"}, "values": {"step": null}},
      {"shader": "dot.frag", "vertex": "dot.vert", "vertices": null, "instances": 1, "topology": "points", "attributes": {"pixel": null, "shade": null}}])"));
}

}  // namespace
}  // namespace rainbench::own
