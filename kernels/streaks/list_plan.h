#pragma once

#include <optional>

#include "kernels/gpu/device.h"
#include "reference/params/effects.h"

// How much room the bins' lists get, and how a frame uses it.
namespace rainbench::kernels {

// As in streak.glsl.
inline constexpr Extent bin_size{16, 32};

// Across and down. Throws gpu::Error for an empty frame.
Extent bins_in(Extent size);

struct ListMemory {
  std::uint64_t count_bytes = 8;  // a flag comes first
  std::uint64_t list_bytes = 0;
  bool with_sums = false;  // the full-size image that a crowded frame is scattered into
};

// For frames up to `heaviest`.
ListMemory list_memory(const gpu::DeviceLimits& limits, Extent size, const ParticleParams& heaviest);

// How long the lists are beside the number of bins. The heavier, the more invocations should draw a bin, and
// the more streaks at a time.
enum class BinLoad { light, moderate, heavy, heaviest };

// A frame that is too heavy for the lists' memory, or for the device's loops, is drawn a strip at a time.
struct Strips {
  std::uint32_t capacity = 0;  // of a list
  std::uint32_t rows = 0;      // of bins in a strip
  bool crowded = false;        // the lists would be so long or so full that scattering is better
  BinLoad load = BinLoad::light;

  // `strip` of lists.glsl.
  [[nodiscard]] std::uint32_t word(std::uint32_t first_row) const;
};

Strips strips_for(std::uint64_t list_bytes, std::optional<std::uint32_t> loop_limit, Extent size,
                  const ParticleParams& params);

}  // namespace rainbench::kernels
