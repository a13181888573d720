#pragma once

#include "reference/depth_buffer.h"
#include "reference/picture.h"

// What each pass must give. Each is in the file of its name, and rain, snow and positions in regions.cpp.
namespace rainbench::reference {

// Unrounded values, whose bounds carry each store.
struct SoftCopies {
  Grid<Texel<4>> quarter;
  Grid<Texel<4>> sixteenth;
};
SoftCopies soft_copies(const Canvas& canvas);
// A shader that writes a frame and its copies at once may see a float before the store rounds or flushes it.
enum class Texels : bool { stored, being_stored };
// The quarter, then the sixteenth.
std::vector<Expected> blur(const Canvas& canvas, Texels texels = Texels::stored);

// The second is a port's usual mistake: it takes a copy, whose size is rounded up, to span just the frame.
enum class CopySpan { as_defined, the_frame };
Expected lens(const Canvas& canvas, const LensParams& params, CopySpan span = CopySpan::as_defined);

Expected splash(const Canvas& canvas, const FlipBook& pages, const SplashParams& params);
Expected sheets(const Canvas& canvas, const StreakTexture& streaks, const SheetsParams& params);
Expected emitter(const Canvas& canvas, const SceneDepth& depth, const EmitterParams& params);
// Rain or snow, by `params.kind`.
Expected particles(const Canvas& canvas, const SceneDepth& depth, const ParticleParams& params,
                   const Plane* shelter = nullptr);
Expected positions(const ParticleParams& params, RowSample sample = {});

// The step from which something at this time applies; of `seconds`, the number of steps.
std::uint32_t step_of(double seconds, std::uint32_t rate);
// A column for time 0, each `every` steps, and the end.
std::uint32_t wetness_columns(const WetnessParams& params);
// Player 0 follows `first`, and the others seeded timelines.
Timeline timeline_of(std::uint32_t player, const Timeline& first, const WetnessParams& params);
Expected wetness(const WetnessParams& params, const Timeline& first, RowSample sample = {});

}  // namespace rainbench::reference
