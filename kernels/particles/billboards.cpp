#include "kernels/particles/billboards.h"

#include <bit>
#include <cmath>

#include "kernels/gpu/recorder_state.h"
#include "kernels/particles/region_source.h"
#include "kernels/streaks/extras.h"
#include "kernels/streaks/geometry.h"
#include "kernels/streaks/view_constants.h"
#include "reference/params/formats.h"

namespace rainbench::kernels {
namespace {

constexpr std::uint32_t quads_a_batch = 64;  // `batch` of billboards_place.vert
constexpr std::array<std::uint16_t, 6> corners_of_a_quad{0, 1, 2, 2, 1, 3};
constexpr std::uint32_t indices_a_batch = quads_a_batch * corners_of_a_quad.size();
constexpr std::uint32_t slot_count_shift = 24;

// False if a box lies wholly behind the camera, or beyond a side of the view by more than a streak reaches.
bool box_in_view(const ViewConstants& view, Extent size, const ParticleParams& params, const Vec3& low,
                 const Vec3& extent) {
  // The most that `sign * row + slope * forward` gives for a point in the box, or half a streak outside it.
  const auto most = [&](const Float3& row, double sign, double slope) {
    double sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double normal = sign * row[axis] + slope * view.row_forward[axis];
      sum += normal * (low[axis] + extent[axis] / 2) + std::abs(normal) * (extent[axis] + params.length) / 2;
    }
    return sum;
  };
  const auto between_sides = [&](const Float3& row, std::uint32_t pixels) {
    const double slope = pixels / 2.0 + 2;
    return std::min(most(row, 1, slope), most(row, -1, slope)) > -2 * view.focal_radius;
  };
  return most(view.row_forward, 1, 0) > nearest_depth / 2 && between_sides(view.row_right, size.width) &&
         between_sides(view.row_up, size.height);
}

// `slots` of billboards_place.vert.
std::uint32_t slots_in_view(const ViewConstants& view, Extent size, const ParticleParams& params,
                            const RegionSource& source) {
  const Vec3 extent{source.region[0], source.region[1], source.region[0]};
  std::uint32_t slots = 0;
  std::uint32_t count = 0;
  for (std::uint32_t slot = 0; slot < params.regions; ++slot) {
    const std::uint32_t further = slot ^ source.flags;
    const Vec3 low{source.origin[0] + (further & 1U) * extent[0],
                   source.origin[1] + (further >> 2 & 1U) * extent[1],
                   source.origin[2] + (further >> 1 & 1U) * extent[2]};
    if (box_in_view(view, size, params, low, extent)) slots |= slot << 3 * count++;
  }
  return slots | count << slot_count_shift;
}

}  // namespace

Billboards::Billboards(gpu::Recorder& setup)
    : no_depth_(setup, {1, 1}, VK_FORMAT_R32_SFLOAT),
      indices_(setup.device(), indices_a_batch * sizeof(std::uint16_t), gpu::Memory::device,
               VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
      extras_(setup.device(), sizeof(Extras)) {
  setup.fill(no_depth_, {.float32{1e30F}});
  std::array<std::uint16_t, indices_a_batch> indices{};
  for (std::size_t n = 0; n < indices.size(); ++n)
    indices[n] = static_cast<std::uint16_t>(n / corners_of_a_quad.size() * 4 +
                                            corners_of_a_quad[n % corners_of_a_quad.size()]);
  setup.upload(indices_, std::as_bytes(std::span(indices)));
}

const gpu::Pipeline& Billboards::pipeline(gpu::Device& device, Format format,
                                          const std::optional<TestedDepth>& tested, bool sheltered) {
  gpu::Mesh mesh;
  if (tested) {
    mesh.tested_depth = tested->buffer.format;
    if (tested->range.at_zero > tested->range.at_one) mesh.passes_if = VK_COMPARE_OP_GREATER_OR_EQUAL;
  }
  return gpu::mesh_pipeline(device, billboards_fragment_shader,
                            {.load = VK_ATTACHMENT_LOAD_OP_LOAD,
                             .blend = gpu::Blend::premultiplied,
                             .keeps_alpha = true,
                             .mesh = mesh,
                             .vertex_name = billboards_vertex_shader},
                            {shelter_path(device, billboards_vertex_shader, sheltered), format});
}

void Billboards::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                        const ParticleParams& params, const std::optional<Shelter>& shelter,
                        const std::optional<TestedDepth>& tested) const {
  gpu::ImageView target = frames.output;
  target.size = frame_size(frames, Variant::tuned);
  check_affordable(params, target.size);
  const RegionSource source = region_source(params);
  ViewConstants constants = view_constants(params, target.size);
  constants.source = std::bit_cast<decltype(constants.source)>(source);
  constants.own = slots_in_view(constants, target.size, params, source);
  if (depth && params.depth_range) constants.depth_line = depth_line(*params.depth_range);

  Extras extras = extras_of(params, shelter);
  gpu::Geometry geometry{
      .vertices = indices_a_batch,
      .instances = gpu::divide_up(params.count, quads_a_batch) * (constants.own >> slot_count_shift),
      .indices = indices_.handle()};
  if (tested) {
    extras.tested_line = depth_line(tested->range);
    geometry.depth = tested->buffer;
  }
  record_extras(recorder, extras_, extras);
  const std::array<gpu::Binding, 8> bindings{
      {{},
       gpu::sampled(depth.value_or(no_depth_.view()), gpu::Sampling::fetched),
       {},
       {},
       {},
       {},
       gpu::storage(extras_),
       gpu::sampled(shelter ? shelter->map : no_depth_.view(), gpu::Sampling::fetched)}};
  recorder.state().draw(
      pipeline(recorder.device(), find_format(target.format)->format, tested, shelter.has_value()), bindings,
      std::as_bytes(std::span(&constants, 1)), target, geometry);
}

}  // namespace rainbench::kernels
