#include "kernels/streaks/extras.h"

#include <fmt/core.h>

#include <cmath>

#include "support/error.h"

namespace rainbench::kernels {

Extras extras_of(const ParticleParams& params, const std::optional<Shelter>& shelter) {
  Extras extras{.colour = narrow(params.colour)};
  if (!shelter) return extras;
  extras.height_line = {narrow(shelter->at_one - shelter->at_zero),
                        narrow(shelter->at_zero - params.camera[1])};
  if (!std::isfinite(extras.height_line[0]) || !std::isfinite(extras.height_line[1]))
    throw InputError(
        fmt::format("a shelter's heights must be finite, not {} and {}", shelter->at_zero, shelter->at_one));
  const double along_x = shelter->map.size.width / params.shelter_size[0];
  const double along_z = shelter->map.size.height / params.shelter_size[1];
  extras.texels_a_metre = {narrow(along_x), narrow(along_z)};
  extras.camera_texel = {narrow((params.camera[0] - params.shelter_corner[0]) * along_x),
                         narrow((params.camera[2] - params.shelter_corner[1]) * along_z)};
  extras.shelter_size = {narrow(shelter->map.size.width), narrow(shelter->map.size.height)};
  return extras;
}

void record_extras(gpu::Recorder& recorder, const gpu::Buffer& buffer, const Extras& extras) {
  recorder.dispatch(recorder.device().pipeline(extras_shader), {gpu::storage(buffer)}, extras, gpu::Items{});
}

gpu::Path shelter_path(gpu::Device& device, std::string_view shader, bool sheltered) {
  if (!sheltered) return gpu::Path::general;
  if (device.state().interface_of(shader).takes_shelter) return gpu::Path::sheltered;
  throw gpu::Unsupported(fmt::format("shader {} takes no shelter: include streaks/shelter.glsl", shader));
}

}  // namespace rainbench::kernels
