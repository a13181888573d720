#include "cli/porting/eight_bits.h"

#include <algorithm>

#include "reference/numerics/srgb.h"
#include "reference/params/formats.h"

namespace rainbench::cli {

bool eight_bits_hold(Format format, Transfer transfer) {
  const Channel colour = transfer == Transfer::srgb ? srgb_channel : byte_channel;
  return info_of(format).channels == std::array{colour, colour, colour, byte_channel};
}

std::size_t allow_for_eight_bits(Expected& expected, Transfer transfer) {
  // Half a code for the rounding, and a tenth for an encoder that takes its curve from a table.
  constexpr double rounding = 0.6 / 255;
  std::size_t clipped = 0;
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    Allowed& allowed = expected.values[i];
    const bool encoded = transfer == Transfer::srgb && i % expected.channels != 3;
    const auto limit = [&](double side) {
      const double light = std::clamp(allowed.value + side * allowed.bound, 0.0, 1.0);
      const double code = std::clamp((encoded ? srgb_from_light(light) : light) + side * rounding, 0.0, 1.0);
      return encoded ? light_from_srgb(code) : code;
    };
    clipped += allowed.value - allowed.bound > 1 ? 1 : 0;
    const double low = limit(-1);
    const double high = limit(1);
    constexpr double float_rounding = 0x1p-22;
    allowed = {static_cast<float>((low + high) / 2),
               static_cast<float>((high - low) / 2 + high * float_rounding)};
  }
  return clipped;
}

}  // namespace rainbench::cli
