#include <fmt/core.h>

#include "passes/own/link/blanks.h"
#include "passes/own/link/link.h"
#include "passes/own/manifest/keys.h"

namespace rainbench::own {
namespace {

VkFormat attribute_format(const Varying& input) {
  if (input.scalar.bits != 32)
    throw InputError(
        fmt::format("its type is {}, and a buffer gives only 32-bit numbers", input.scalar.name()));
  // Vulkan lists each length as unsigned, signed and float.
  const int kind = input.scalar.kind == Scalar::Kind::real           ? 2
                   : input.scalar.kind == Scalar::Kind::signed_whole ? 1
                                                                     : 0;
  return static_cast<VkFormat>(VK_FORMAT_R32_UINT + 3 * static_cast<int>(input.components - 1) + kind);
}

void add_attribute(Program& program, MeshStep& mesh, const Varying& input, const BufferPlace& place) {
  constexpr std::uint32_t longest_stride = 2048;  // that every device takes
  const std::uint32_t stride = use_buffer(program, place.buffer).stride;
  if (stride == 0 || stride % 4 != 0 || stride > longest_stride)
    throw InputError(fmt::format(R"('{}' needs a "stride", which is a multiple of 4 up to {})", place.buffer,
                                 longest_stride));
  if (place.offset + 4 * input.components > stride)
    throw InputError(fmt::format("its {} bytes from {} on do not fit in the stride of {}",
                                 4 * input.components, place.offset, stride));
  const VkVertexInputRate rate =
      place.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
  std::uint32_t binding = 0;
  while (binding < mesh.buffers.size() &&
         (mesh.buffers[binding] != place.buffer || mesh.state.buffers[binding].inputRate != rate))
    ++binding;
  if (binding == mesh.buffers.size()) {
    mesh.buffers.push_back(place.buffer);
    mesh.state.buffers.push_back({binding, stride, rate});
  }
  mesh.state.attributes.push_back({input.location, binding, attribute_format(input), place.offset});
}

}  // namespace

void link_mesh(Program& program, Step& step) {
  MeshStep& mesh = *step.mesh;
  mesh.state.topology = step.entry.topology;
  mesh.state.in_slices = !mesh.interface.reads_first_index;
  if (mesh.state.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST && !mesh.interface.sets_point_size)
    throw KeyError("topology", "Vulkan draws points only if the vertex shader writes gl_PointSize");
  for (const Varying& input : mesh.interface.inputs) {
    const auto* given = find_attribute(step, input);
    at_key("attributes." + given->first, [&] { add_attribute(program, mesh, input, given->second); });
  }
}

}  // namespace rainbench::own
