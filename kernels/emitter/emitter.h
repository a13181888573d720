#pragma once

#include <memory>

#include "kernels/emitter/spawner.h"
#include "kernels/particles/streak_painter.h"

namespace rainbench::kernels {

// Throws InputError for a parameter out of range, or rain that does not fall.
EmitterParams check_emitter(const EmitterParams& params);

// One frame of the classic particle system, there to be measured against the regions. It starts with the
// particles of the frame before, and draws with the same painter as they do.
class Emitter {
 public:
  Emitter(gpu::Recorder& setup, Extent size, const EmitterParams& params, Variant variant = Variant::tuned);

  // Starts with the particles of `model`, which saves sorting millions of them again.
  Emitter(gpu::Recorder& setup, Extent size, const Emitter& model, Variant variant);

  // Respawns on the CPU what has expired since the frame before, uploads it, and draws.
  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth) const;

  [[nodiscard]] std::uint64_t uploaded_bytes() const;
  [[nodiscard]] const StreakPainter& painter() const { return painter_; }

  // Above 1 where the particles exceed one buffer. A bin's list cannot name a buffer, so the plain variant
  // then draws.
  [[nodiscard]] std::size_t buffer_count() const { return rings_.size(); }

 private:
  // As many particles as a buffer holds.
  struct Ring {
    std::shared_ptr<const Spawner> spawner;
    gpu::Buffer spawns;
    gpu::Buffer fresh;
  };

  static std::vector<Ring> make_rings(gpu::Recorder& setup, const EmitterParams& params);
  [[nodiscard]] StreakSource respawn(gpu::Recorder& recorder, const Ring& ring, Extent size) const;

  EmitterParams params_;
  std::vector<Ring> rings_;
  StreakPainter painter_;
};

}  // namespace rainbench::kernels
