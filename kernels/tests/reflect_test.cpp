#include <gmock/gmock.h>

#include "kernels/gpu/errors.h"
#include "kernels/tests/shader_text.h"

namespace rainbench::gpu {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

void expect_unreadable(const Spirv& spirv, const std::string& reason) {
  EXPECT_THAT([&] { reflect(spirv); }, testing::ThrowsMessage<Error>(testing::HasSubstr(reason)));
}

TEST(Reflection, ReadsWhatGlslcWrites) {
  const ShaderInterface shader = reflect(embedded_spirv("ceiling_read"));
  EXPECT_THAT(shader.group_size, ElementsAre(128, 1, 1));
  EXPECT_THAT(shader.footprint, ElementsAre(1024, 1, 1));
  ASSERT_EQ(shader.bindings.size(), 2U);
  EXPECT_THAT(shader.bindings.at(1), FieldsAre("Sums", BindingKind::storage_buffer, FieldsAre(0, 1), 0));
  EXPECT_THAT(shader.push_constants, ElementsAre(FieldsAre("vectors", "uint", 0)));
  EXPECT_EQ(shader.push_bytes, 4U);
}

TEST(Reflection, TellsTheKindsOfBindingApartAndKeepsTheirNumbers) {
  ShaderText text;
  text.declare(
      "%image = OpTypeImage %float 2D 0 0 0 2 Rgba8 %texture = OpTypeImage %float 2D 0 0 0 1 Unknown");
  text.declare("%sampler = OpTypeSampledImage %texture").block("%Words", "%uint");
  text.bind("%image", "UniformConstant", 0).bind("%sampler", "UniformConstant", 3);
  const ShaderInterface shader = reflect(text.bind("%Words", "StorageBuffer", 5).assembled());
  ASSERT_EQ(shader.bindings.size(), 3U);
  EXPECT_EQ(shader.bindings.at(0).kind, BindingKind::storage_image);
  EXPECT_EQ(shader.bindings.at(3).kind, BindingKind::sampled_image);
  EXPECT_EQ(shader.bindings.at(5).kind, BindingKind::storage_buffer);
  EXPECT_THAT(shader.footprint, ElementsAre(8, 4, 2));
  EXPECT_EQ(shader.push_bytes, 0U);
}

TEST(Reflection, LaysOutNestedStructsAndArraysWithoutTheirLastPadding) {
  ShaderText text;
  text.declare("%two = OpConstant %uint 2 %ivec3 = OpTypeVector %int 3 %pair = OpTypeArray %ivec3 %two",
               "OpDecorate %pair ArrayStride 16");
  text.declare("%Inner = OpTypeStruct %float %pair",
               "OpMemberDecorate %Inner 0 Offset 0 OpMemberDecorate %Inner 1 Offset 16");
  const ShaderInterface shader = reflect(text.push("%Inner", 32).assembled());
  EXPECT_THAT(shader.push_constants,
              ElementsAre(FieldsAre(testing::_, "float", 32), FieldsAre(testing::_, "ivec3[2]", 48)));
  EXPECT_EQ(shader.push_bytes, 76U);
}

TEST(Reflection, RefusesWhatCannotBeBoundOrDispatched) {
  expect_unreadable(ShaderText{.entry = "other"}.assembled(), "named main");
  expect_unreadable(ShaderText().block("%Words", "%uint").bind("%Words", "StorageBuffer", 2, 1).assembled(),
                    "binding 2 is not in set 0");
  expect_unreadable(ShaderText().block("%Words", "%uint").bind("%Words", "Uniform", 2).assembled(),
                    "binding 2 is no storage buffer");
  for (const std::string shape : {"3D 0 0 0 2", "2D 0 1 0 2", "2D 0 0 0 1"}) {
    ShaderText text;
    text.declare("%image = OpTypeImage %float " + shape + " Unknown").bind("%image", "UniformConstant", 1);
    expect_unreadable(text.assembled(), "binding 1 is no");
  }
  expect_unreadable(
      ShaderText().declare("%v = OpTypeVector %float 2 %m = OpTypeMatrix %v 2").push("%m").assembled(),
      "push constants");
  expect_unreadable(
      ShaderText().declare("%wide = OpSpecConstant %uint 0", "OpDecorate %wide SpecId 100").assembled(),
      "footprint is empty");
  Spirv cut = embedded_spirv("ceiling_read");
  cut.resize(6);
  expect_unreadable(cut, "cut short");
}

}  // namespace
}  // namespace rainbench::gpu
