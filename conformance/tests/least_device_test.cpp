#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "kernels/gpu/recorder.h"
#include "kernels/gpu/shader.h"
#include "kernels/headless/shader_needs.h"

// Every device at hand offers more than Vulkan promises, so a run would not notice a shader that needs it.
namespace rainbench::conformance {
namespace {

struct Instruction {
  std::uint32_t op;
  std::span<const std::uint32_t> operands;
};

std::vector<Instruction> instructions_of(const gpu::Spirv& spirv) {
  std::vector<Instruction> instructions;
  for (std::size_t at = 5; at < spirv.size(); at += spirv[at] >> 16)
    instructions.push_back({spirv[at] & 0xffffU, std::span(spirv).subspan(at + 1, (spirv[at] >> 16) - 1)});
  return instructions;
}

// Numbers from the SPIR-V specification, section 3.
enum Op : std::uint32_t {
  extended = 12,
  capability = 17,
  float_remainder = 140,
  float_modulus = 141,
};

TEST(LeastDevice, HoldsEveryShader) {
  ASSERT_EQ(gpu::ShaderNeeds(gpu::embedded_spirv("probe_shared")).shared_bytes, 16384);
  for (const gpu::EmbeddedFile& file : gpu::embedded_shaders()) {
    SCOPED_TRACE(file.name);
    const gpu::Spirv spirv = gpu::embedded_spirv(file.name);
    const gpu::ShaderInterface shader = gpu::reflect(spirv);
    EXPECT_LE(gpu::ShaderNeeds(spirv).shared_bytes, 16384);
    EXPECT_LE(shader.group_size[0] * shader.group_size[1] * shader.group_size[2], 128);
    EXPECT_LE(shader.push_bytes, 128);
    std::map<gpu::BindingKind, int> bound;
    for (const auto& [number, binding] : shader.bindings) ++bound[binding.kind];
    EXPECT_LE(bound[gpu::BindingKind::storage_buffer], 4);
    EXPECT_LE(bound[gpu::BindingKind::storage_image], 4);
  }
}

TEST(LeastDevice, IsAskedForNothingImpreciseOrAbsent) {
  constexpr std::uint32_t glsl_sin = 13;
  constexpr std::uint32_t glsl_cos = 14;
  constexpr std::uint32_t int64 = 11;
  constexpr std::uint32_t read_without_format = 55;
  for (const gpu::EmbeddedFile& file : gpu::embedded_shaders()) {
    const gpu::Spirv spirv = gpu::embedded_spirv(file.name);
    for (const auto& [op, words] : instructions_of(spirv)) {
      EXPECT_FALSE(op == float_remainder || op == float_modulus) << file.name;
      EXPECT_FALSE(op == extended && (words[3] == glsl_sin || words[3] == glsl_cos)) << file.name;
      EXPECT_FALSE(op == capability && (words[0] == int64 || words[0] == read_without_format)) << file.name;
    }
  }
}

}  // namespace
}  // namespace rainbench::conformance
