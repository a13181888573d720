#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "kernels/common/dispatch.h"
#include "kernels/streaks/list_plan.h"

namespace rainbench::kernels {

class Blur;
struct ViewConstants;

// Those that read one kind of source.
struct StreakShaders {
  std::string_view scatter;
  std::string_view list;
  std::string_view draw;
  std::string_view draw_with_copies{};  // if there is one
};
inline constexpr StreakShaders region_shaders{"particles_plain", "particles_list", "streaks_draw_particles",
                                              "streaks_draw_blur"};
inline constexpr StreakShaders emitter_shaders{"emitter_plain", "emitter_list", "streaks_draw_emitter"};

// Where the particles come from.
struct StreakSource {
  StreakShaders shaders;
  std::array<std::uint32_t, 16> push;  // their `Source`
  gpu::Binding buffer;
  std::uint32_t slots = 1;
  gpu::Binding fresh{};  // what the listing is to move into `buffer`, if it takes any
  std::optional<Shelter> shelter{};
};

// Draws particles as streaks over a frame: from a list for each bin, or by scattering them into full-size
// sums.
class StreakPainter {
 public:
  // `params` size the bins' lists. Later frames may use any others: heavier rain costs only time.
  StreakPainter(gpu::Recorder& setup, Extent size, const ParticleParams& params, Variant variant);

  // Every pipeline that a painter with these shaders can need.
  static void compile(gpu::Device& device, const StreakShaders& shaders, Format format, Variant variant);

  // And those that it needs with a blur.
  static void compile_with_copies(gpu::Device& device, const StreakShaders& shaders, Format format);

  // The part of record() that needs no image, which the next record() then leaves out if its rain is this.
  void record_lists(gpu::Recorder& recorder, Extent size, const ParticleParams& params,
                    const StreakSource& source) const;

  // Only the plain variant takes `further` sources, with the same shaders. `blur` gets the output's copies.
  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const ParticleParams& params,
              const StreakSource& source, std::span<const StreakSource> further = {},
              const Blur* blur = nullptr) const;

  [[nodiscard]] Variant variant() const { return variant_; }
  [[nodiscard]] Extent size() const { return size_; }

  // The plain variant always does, and the tuned one where a frame's bins are crowded.
  [[nodiscard]] bool scatters(Extent size, const ParticleParams& params) const;

  // Into how many parts a scattered streak is split, where a device limits its loops.
  [[nodiscard]] std::uint32_t shares(Extent size, const ParticleParams& params) const;

  // Its second word is 1 once a list has overflowed.
  [[nodiscard]] const gpu::Buffer& counts() const { return counts_; }
  [[nodiscard]] const gpu::Buffer& lists() const { return lists_; }
  [[nodiscard]] const std::optional<gpu::Image>& sums() const { return sums_; }

 private:
  struct Draw;
  void scatter(gpu::Recorder& recorder, const Draw& draw, std::span<const StreakSource> further) const;
  void draw_lists(gpu::Recorder& recorder, const Draw& draw) const;
  void list(gpu::Recorder& recorder, ViewConstants constants, const ParticleParams& params,
            const StreakSource& source, bool early) const;

  Extent size_;
  Variant variant_;
  std::optional<std::uint32_t> loop_limit_;
  ListMemory memory_;
  gpu::Image no_depth_;
  std::optional<gpu::Image> sums_;
  gpu::Buffer counts_;
  gpu::Buffer lists_;
  gpu::Buffer extras_;
  // The push constants of a listing that has been recorded, but not yet drawn.
  mutable std::optional<std::array<std::byte, 128>> listed_;
};

}  // namespace rainbench::kernels
