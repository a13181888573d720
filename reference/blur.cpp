#include "reference/answers.h"
#include "reference/numerics/store.h"
#include "support/parallel.h"

namespace rainbench::reference {
namespace {

Bounded held(float value, Channel channel) { return load(value, channel); }
Bounded held(Bounded value, Channel /*channel*/) { return value; }

// A port may read through a linear sampler. One tap between four texels errs by no more than their own taps
// do.
template <class Source>
Texel<4> read_texel(const Grid<Source>& image, std::uint32_t x, std::uint32_t y, const Canvas& canvas) {
  const auto fetch = [&](std::uint32_t i, std::uint32_t j) {
    Texel<4> texel;
    for_each_channel<4>(
        [&](std::size_t c) { texel[c] = held(image.at(i, j)[c], info_of(canvas.format).channels[c]); });
    return texel;
  };
  return canvas.precision.ported_blur ? sample_centre<4>(image.size(), x, y, canvas, fetch) : fetch(x, y);
}

double change_by_store(double stored, Channel channel) {
  if (!channel.is_float()) return 0;
  return may_be_flushed(stored, channel) ? least_normal_half : spacing(stored, channel);
}

template <class Source>
[[gnu::flatten]] Texel<4> mean_of_box(const Grid<Source>& image, std::uint32_t i, std::uint32_t j,
                                      const Canvas& canvas, Texels texels) {
  const ColourMath math{canvas.precision.half && canvas.precision.ported_blur};
  Texel<4> sum{};
  for (std::uint32_t n = 0; n < 16; ++n) {
    const Texel<4> texel = read_texel(image, std::min(4 * i + n % 4, image.width() - 1),
                                      std::min(4 * j + n / 4, image.height() - 1), canvas);
    for_each_channel<4>([&](std::size_t c) {
      Bounded term = math.narrow(texel[c], 16);
      if (texels == Texels::being_stored)
        term.error += change_by_store(term.value, info_of(canvas.format).channels[c]);
      // In whatever order they are added, a term passes through at most 15 sums, a load and a division.
      sum[c] = add_exactly(sum[c], {term.value, term.error + 19 * float_ulp * term.largest()});
    });
  }
  for (Bounded& each : sum) each = {each.value / 16, each.error / 16};
  return sum;
}

// Before it is stored.
template <class Source>
Grid<Texel<4>> box4(const Grid<Source>& image, const Canvas& canvas, Texels texels = Texels::stored) {
  Grid<Texel<4>> shrunk({(image.width() + 3) / 4, (image.height() + 3) / 4});
  parallel_for(shrunk.height(), [&](std::size_t j) {
    for (std::uint32_t i = 0; i < shrunk.width(); ++i)
      shrunk.at(i, j) = mean_of_box(image, i, j, canvas, texels);
  });
  return shrunk;
}

// As a shader reads it back.
Grid<Texel<4>> stored(Grid<Texel<4>> copy, Format format) {
  parallel_for(copy.height(), [&](std::size_t y) {
    for (Texel<4>& texel : copy.texels().subspan(y * copy.width(), copy.width())) {
      for (std::size_t c = 0; c < 4; ++c) {
        const Channel channel = info_of(format).channels[c];
        texel[c] = load(store(texel[c], channel), channel);
      }
    }
  });
  return copy;
}

Expected expect_copy(const std::string& name, const Grid<Texel<4>>& copy, const Canvas& canvas) {
  Expected expected{Rows<Allowed>::blank(name, copy.size(), 4, canvas.sample)};
  parallel_for(expected.rows.size(), [&](std::size_t row) {
    for (std::uint32_t x = 0; x < copy.width(); ++x) {
      for (std::uint32_t c = 0; c < 4; ++c)
        expected.at(x, row, c) =
            allow_stored(copy.at(x, expected.rows[row])[c], info_of(canvas.format).channels[c]);
    }
  });
  return expected;
}

}  // namespace

SoftCopies soft_copies(const Canvas& canvas) {
  SoftCopies copies{stored(box4(canvas.frame, canvas), canvas.format)};
  copies.sixteenth = stored(box4(copies.quarter, canvas), canvas.format);
  return copies;
}

std::vector<Expected> blur(const Canvas& canvas, Texels texels) {
  Grid<Texel<4>> quarter = box4(canvas.frame, canvas, texels);
  std::vector<Expected> stages;
  stages.push_back(expect_copy("quarter", quarter, canvas));
  stages.push_back(expect_copy("sixteenth", box4(stored(std::move(quarter), canvas.format), canvas), canvas));
  return stages;
}

}  // namespace rainbench::reference
