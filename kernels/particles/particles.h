#pragma once

#include <memory>

#include "kernels/common/frames.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

class Blur;
class StreakPainter;  // opaque outside the library

// Whether the output would be the input, so that the pass can be left out.
constexpr bool changes_nothing(const ParticleParams& params) {
  return params.count == 0 || params.opacity == 0 || params.radius == 0;
}

// `params` with another velocity from their `time` on, and with the `blown` that keeps every particle where
// it is.
constexpr ParticleParams with_wind(ParticleParams params, const Vec3& velocity) {
  for (std::size_t axis = 0; axis < velocity.size(); ++axis)
    params.blown[axis] += params.time * (params.velocity[axis] - velocity[axis]);
  params.velocity = velocity;
  return params;
}

// Rain or snow, in regions that follow the camera.
class Particles {
 public:
  // `params` are those of the heaviest frame to come. Both throw InputError for a parameter out of range.
  Particles(gpu::Recorder& setup, Extent size, const ParticleParams& params,
            Variant variant = Variant::tuned);
  Particles(Particles&& other) noexcept;
  Particles& operator=(Particles&& other) noexcept;
  ~Particles();

  // Every pipeline that record() can need, for any camera and depth.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // Makes lists for frames up to this size. `setup` keeps the old ones for the frames in flight.
  void resize(gpu::Recorder& setup, Extent size);

  // Optional: the part of record() that needs no image, to run beside other work. The next record() leaves it
  // out if it has this size and these parameters.
  void record_lists(gpu::Recorder& recorder, Extent size, const ParticleParams& params) const;

  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const ParticleParams& params,
              const std::optional<Shelter>& shelter = {}) const;

  [[nodiscard]] const StreakPainter& painter() const { return *painter_; }

 private:
  friend class Frame;

  // With `blur`, it also fills its copies from the output.
  void draw(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const ParticleParams& params,
            const std::optional<Shelter>& shelter, const Blur* blur) const;

  ParticleParams heaviest_;
  std::unique_ptr<StreakPainter> painter_;
};

}  // namespace rainbench::kernels
