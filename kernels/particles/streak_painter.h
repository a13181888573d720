#pragma once

#include <optional>
#include <span>
#include <string>

#include "kernels/common/frames.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// The scene's distance along the camera's forward axis, in metres or as ParticleParams::depth_range says.
// Without it nothing is hidden.
using Depth = std::optional<gpu::ImageView>;

// Where the particles come from, as one family of shaders reads it.
struct StreakSource {
  std::string_view family;             // "particles" or "emitter"
  std::array<std::uint32_t, 16> push;  // its `Source`
  gpu::Binding buffer;
  std::uint32_t slots = 1;
  gpu::Binding fresh{};  // what the family's `bin` shader is to move into `buffer`, if it takes any
};

struct ListMemory;
struct Strips;

// Draws particles as streaks over a frame.
class StreakPainter {
 public:
  // `params` size the bins' lists. Later frames may use any others: heavier rain costs only time.
  StreakPainter(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant,
                std::string_view family = "particles");

  // Every pipeline that a painter of this family can need.
  static void compile(gpu::Device& device, std::string_view family, Format format, Variant variant);

  // Only the plain variant takes `further` sources, of the same family.
  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const ParticleParams& params,
              const StreakSource& source, std::span<const StreakSource> further = {}) const;

  [[nodiscard]] Variant variant() const { return variant_; }

  // Into how many parts a streak that is drawn pixel by pixel is split, where a device limits its loops.
  [[nodiscard]] std::uint32_t shares(const ParticleParams& params) const;

  // Its second word is 1 once a list has overflowed.
  [[nodiscard]] const gpu::Buffer& spill_state() const { return counts_; }

 private:
  friend struct Scratch;
  struct Draw;
  StreakPainter(gpu::Recorder& setup, Extent size, Variant variant, const ListMemory& memory);
  void record_plain(gpu::Recorder& recorder, const Draw& draw, std::span<const StreakSource> further) const;
  void record_strokes(gpu::Recorder& recorder, const Draw& draw) const;
  void record_lists(gpu::Recorder& recorder, const Draw& draw, const Strips& strips) const;

  Extent size_;
  Variant variant_;
  std::optional<std::uint32_t> loop_limit_;
  gpu::Image no_depth_;
  std::optional<gpu::Image> sums_;
  gpu::Buffer counts_;
  gpu::Buffer lists_;
};

}  // namespace rainbench::kernels
