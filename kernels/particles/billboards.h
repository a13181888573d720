#pragma once

#include "kernels/common/dispatch.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

inline constexpr const char* billboards_vertex_shader = "billboards_place";
inline constexpr const char* billboards_fragment_shader = "billboards_blend";

// A depth buffer for the hardware's test. It cannot be the image that the shader samples, since a render pass
// stores its attachments.
struct TestedDepth {
  gpu::ImageView buffer;
  DepthRange range;
};

// Rain or snow as the regions' article draws it: a blended quad for each particle of each region. It is the
// baseline that Particles is measured against, and is not installed.
class Billboards {
 public:
  explicit Billboards(gpu::Recorder& setup);

  // Throws gpu::Unsupported if the device cannot draw, or cannot blend in this format.
  static const gpu::Pipeline& pipeline(gpu::Device& device, Format format,
                                       const std::optional<TestedDepth>& tested = {}, bool sheltered = false);

  // Blends onto `frames.output`, which holds the frame.
  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const ParticleParams& params,
              const std::optional<Shelter>& shelter, const std::optional<TestedDepth>& tested = {}) const;

 private:
  gpu::Image no_depth_;
  gpu::Buffer indices_;
  gpu::Buffer extras_;
};

}  // namespace rainbench::kernels
