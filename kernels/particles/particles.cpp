#include "kernels/particles/particles.h"

#include <bit>
#include <utility>

#include "kernels/particles/region_source.h"
#include "kernels/particles/streak_painter.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

StreakSource source_of(const ParticleParams& params, const std::optional<Shelter>& shelter) {
  return {.shaders = region_shaders,
          .push = std::bit_cast<decltype(StreakSource::push)>(region_source(params)),
          .slots = params.regions,
          .shelter = shelter};
}

}  // namespace

Particles::Particles(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant)
    : heaviest_(check_ranges(params)),
      painter_(std::make_unique<StreakPainter>(setup, size, params, variant)) {}
Particles::Particles(Particles&&) noexcept = default;
Particles& Particles::operator=(Particles&&) noexcept = default;
Particles::~Particles() = default;

void Particles::compile(gpu::Device& device, Format format, Variant variant) {
  StreakPainter::compile(device, region_shaders, format, variant);
}

void Particles::resize(gpu::Recorder& setup, Extent size) {
  if (size.pixels() > 0)
    setup.keep(std::exchange(*this, Particles(setup, size, heaviest_, painter_->variant())));
}

void Particles::record_lists(gpu::Recorder& recorder, Extent size, const ParticleParams& params) const {
  painter_->record_lists(recorder, size, params, source_of(params, {}));
}

void Particles::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                       const ParticleParams& params, const std::optional<Shelter>& shelter) const {
  draw(recorder, frames, depth, params, shelter, nullptr);
}

void Particles::draw(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                     const ParticleParams& params, const std::optional<Shelter>& shelter,
                     const Blur* blur) const {
  painter_->record(recorder, frames, depth, params, source_of(params, shelter), {}, blur);
}

}  // namespace rainbench::kernels
