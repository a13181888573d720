#include "passes/own/replacement_shaders.h"

#include <gmock/gmock.h>

#include "kernels/tests/shader_text.h"
#include "passes/tests/image_fixtures.h"

namespace rainbench {
namespace {

using gpu::ShaderText;

class ReplacementShaders : public ImageFolderTest {
 protected:
  static std::string file_of(const gpu::Spirv& spirv) {
    return {reinterpret_cast<const char*>(spirv.data()), spirv.size() * sizeof(std::uint32_t)};
  }

  void expect_refused(const std::string& name, const std::string& bytes, const std::string& reason) const {
    const std::filesystem::path file = saved(name, bytes);
    EXPECT_THAT(refusal_of([&] { load_replacement_shaders(folder); }),
                testing::AllOf(testing::HasSubstr(file.string()), testing::HasSubstr(reason)));
    std::filesystem::remove(file);
  }

  // It has a storage buffer at binding 0, and one uint to push.
  const std::string writer = file_of(gpu::embedded_spirv("ceiling_write"));
};

TEST_F(ReplacementShaders, EveryEmbeddedShaderCanReplaceItselfAndOtherFilesAreIgnored) {
  for (const gpu::EmbeddedFile& shader : gpu::embedded_shaders())
    write_file(folder / (std::string(shader.name) + ".spv"), shader.content);
  write_file(folder / "notes.txt", "no shader");
  write_file(folder / "._ceiling_write.spv", "what macOS leaves beside a file that it copies");
  const gpu::ShaderOverrides overrides = load_replacement_shaders(folder);
  EXPECT_EQ(overrides.size(), gpu::embedded_shaders().size());
  EXPECT_EQ(shader_hash(overrides), shader_hash({}));
}

TEST_F(ReplacementShaders, MayChooseTheirNamesAndGroupSizeAndLeaveABindingOut) {
  const gpu::Spirv spirv = ShaderText().push("%uint").assembled();
  write_file(folder / "ceiling_write.SPV", file_of(spirv));
  const gpu::ShaderOverrides overrides = load_replacement_shaders(folder);
  EXPECT_EQ(overrides.at("ceiling_write"), spirv);
  EXPECT_NE(shader_hash(overrides), shader_hash({}));
}

TEST_F(ReplacementShaders, AnUnknownNameIsRefusedWithTheNearest) {
  expect_refused("ceiling_wirte.spv", writer, "did you mean 'ceiling_write'");
  expect_refused("ceiling_write.comp.spv", writer, "did you mean 'ceiling_write'");
}

TEST_F(ReplacementShaders, InvalidSpirvIsRefused) {
  for (const std::string& bytes :
       {std::string(), std::string("#version 450"), writer + "\n", writer.substr(0, 20),
        writer.substr(0, writer.size() - 8), file_of(ShaderText().push("%undeclared").assembled())}) {
    expect_refused("ceiling_write.spv", bytes, "not valid SPIR-V");
  }
}

TEST_F(ReplacementShaders, AnotherInterfaceIsRefusedWithTheDifference) {
  const auto expect_wrong = [&](const ShaderText& text, const std::string& reason) {
    expect_refused("ceiling_write.spv", file_of(text.assembled()), reason);
  };
  expect_wrong(ShaderText().push("%uint", 4), "must be 4 bytes, not 8");
  expect_wrong(ShaderText().push("%float"), "no push constant of type float at offset 0");
  expect_wrong(ShaderText().push("%uint").block("%Words", "%uint").bind("%Words", "StorageBuffer", 1),
               "there is no binding 1");
  expect_wrong(ShaderText()
                   .declare("%image = OpTypeImage %float 2D 0 0 0 2 Rgba8")
                   .bind("%image", "UniformConstant", 0),
               "must be a storage buffer, not a storage image");
  expect_wrong({.entry = "other"}, "named main");
}

TEST_F(ReplacementShaders, AFolderThatReplacesNothingIsRefused) {
  const auto load = [&] { load_replacement_shaders(folder); };
  EXPECT_THAT(refusal_of(load), testing::HasSubstr("cannot read the shader folder"));
  write_file(folder / "ceiling_write.comp", "#version 450");
  EXPECT_THAT(refusal_of(load), testing::HasSubstr("holds no .spv file"));
}

}  // namespace
}  // namespace rainbench
