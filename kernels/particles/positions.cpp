#include "kernels/particles/positions.h"

#include <fmt/core.h>

#include "kernels/common/dispatch.h"
#include "kernels/particles/region_source.h"

namespace rainbench::kernels {
namespace {

struct PositionsPush {
  RegionSource source;
  std::uint32_t first_particle;
  std::uint32_t stride;
};

std::string_view positions_shader(Variant variant) {
  return variant == Variant::tuned ? "positions_tuned" : "positions_plain";
}

}  // namespace

Positions::Positions(gpu::Device& device, const ParticleParams& params, Variant variant)
    : table_(device, {.rows = params.count,
                      .columns = 3 * params.regions,
                      .row_multiple = 4,
                      .more_usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT}),
      variant_(variant) {}

void Positions::compile(gpu::Device& device, Variant variant) { device.pipeline(positions_shader(variant)); }

VertexStreams Positions::vertices(std::uint32_t slot, std::size_t part) const {
  if (slot >= table_.shape().columns / 3 || part >= table_.parts().size()) {
    throw gpu::Error(fmt::format("there is no slot {} in part {}: the positions have {} slots in {} parts",
                                 slot, part, table_.shape().columns / 3, table_.parts().size()));
  }
  const DeviceTable::Part& rows = table_.parts()[part];
  VertexStreams streams{.count = rows.rows};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    streams.buffers[axis] = rows.values.handle();
    streams.offsets[axis] = (VkDeviceSize{3} * slot + axis) * rows.stride * sizeof(float);
  }
  return streams;
}

void Positions::record(gpu::Recorder& recorder, const ParticleParams& params) const {
  const RegionSource source = region_source(params);
  if (params.count != table_.shape().rows || 3 * params.regions != table_.shape().columns) {
    throw gpu::Error("the table of positions was made for another count or number of regions");
  }
  const bool tuned = variant_ == Variant::tuned;
  const gpu::Pipeline& pipeline = recorder.device().pipeline(positions_shader(variant_));
  for (const DeviceTable::Part& part : table_.parts()) {
    recorder.dispatch(pipeline, {gpu::storage(part.values)},
                      PositionsPush{source, part.first_row, part.stride},
                      gpu::each_of(recorder.device(), pipeline, part.stride, tuned ? 1 : params.regions));
  }
}

}  // namespace rainbench::kernels
