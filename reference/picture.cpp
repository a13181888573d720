#include "reference/picture.h"

#include "reference/numerics/store.h"
#include "support/parallel.h"

namespace rainbench::reference {

Expected paint(const std::string& name, const Canvas& canvas,
               const std::function<Rgb(std::uint32_t x, std::uint32_t y)>& shade) {
  Expected expected{Rows<Allowed>::blank(name, canvas.frame.size(), 4, canvas.sample)};
  parallel_for(expected.rows.size(), [&](std::size_t row) {
    const std::uint32_t y = expected.rows[row];
    for (std::uint32_t x = 0; x < canvas.frame.width(); ++x) {
      const Rgb colour = shade(x, y);
      const Rgb own = canvas.own(x, y);
      for (std::uint32_t c = 0; c < 3; ++c) {
        const Channel channel = info_of(canvas.format).channels[c];
        // Our kernels round to the nearest sRGB code, which undoes the error of decoding. A port need not.
        const bool keeps_its_code = channel.encoding == Encoding::srgb && !canvas.precision.ported &&
                                    colour[c].value == own[c].value && colour[c].error == own[c].error;
        expected.at(x, row, c) = keeps_its_code ? allow({own[c].value, 0}) : allow_stored(colour[c], channel);
      }
      expected.at(x, row, 3) = allow(load(canvas.frame.at(x, y)[3], info_of(canvas.format).channels[3]));
    }
  });
  return expected;
}

Rgb veil(const Rgb& behind, const Vec3& colour, Bounded density) {
  if (density.is_exactly(0)) return behind;
  // The kernel's density is never negative, however wide its bound.
  const double least = std::max(density.low(), 0.0);
  const Bounded thinnest = exp(Bounded(-least, rounding(least)));
  const Bounded thickest = exp(Bounded(-density.high(), rounding(std::min(density.high(), 1e3))));
  const Bounded cover = 1 - spanning(std::exp(-density.value), thickest.low(), thinnest.high());
  return {mix(behind[0], colour[0], cover), mix(behind[1], colour[1], cover),
          mix(behind[2], colour[2], cover)};
}

}  // namespace rainbench::reference
