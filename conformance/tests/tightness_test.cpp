#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "conformance/case.h"
#include "conformance/inputs.h"
#include "support/text.h"

// A bound that allows everything would pass every kernel. RAINBENCH_FRAMES, a list of files with colons
// between them, replaces the built-in scene. The promises are absolute and made for light from 0 to 1, as a
// PNG or JPEG holds it, so the scene's lamps are clipped.
namespace rainbench::conformance {
namespace {

struct Promise {
  const char* pass;
  double median;
  double percentile_99;
};

// Of the colour of every pixel that the pass changes. Alpha is exact.
std::vector<float> touched_bounds(const Expected& expected, const Image& frame) {
  std::vector<float> bounds;
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    for (std::uint32_t x = 0; x < frame.width(); ++x) {
      bool touched = false;
      float largest = 0;
      for (std::uint32_t channel = 0; channel < 3; ++channel) {
        const Allowed allowed = expected.at(x, row, channel);
        touched = touched || allowed.value != frame.at(x, expected.rows[row])[channel];
        largest = std::max(largest, allowed.bound);
      }
      if (touched) bounds.push_back(largest);
    }
  }
  std::sort(bounds.begin(), bounds.end());
  return bounds;
}

void expect_tight_bounds(const SourceFiles& files) {
  Sources sources(files);
  const Extent size = sources.own_size().value_or(Extent{640, 360});
  for (const Promise promise : {Promise{"lens", 0.002, 0.01},
                                {"splash", 0.002, 0.01},
                                {"rain", 0.002, 0.02},
                                {"snow", 0.006, 0.02}}) {
    const Pass& pass = find_pass(promise.pass);
    Job job = sources.job(pass, {}, size, Format::rgba16f);
    job.frame = painted_frame(size, job.format, [&](std::uint32_t x, std::uint32_t y) {
      Rgba texel = job.frame->at(x, y);
      for (float& value : texel) value = std::min(value, 1.0F);
      return texel;
    });
    const std::vector<float> bounds = touched_bounds(pass.reference(job, {}).back(), *job.frame);
    ASSERT_GT(bounds.size(), size.pixels() / 100) << promise.pass;
    const float median = bounds[bounds.size() / 2];
    const float percentile_99 = bounds[bounds.size() * 99 / 100];
    fmt::print("{:24} {:7} median {:.5f}  99th percentile {:.5f}\n",
               files.input.value_or("built-in").filename().string(), promise.pass, median, percentile_99);
    EXPECT_LE(median, promise.median) << promise.pass;
    EXPECT_LE(percentile_99, promise.percentile_99) << promise.pass;
  }
}

TEST(Bounds, AreTightOverTouchedPixels) {
  const char* frames = std::getenv("RAINBENCH_FRAMES");
  if (frames == nullptr) return expect_tight_bounds({});
  for (const std::string& path : split(frames, ':')) expect_tight_bounds({.input = path});
}

TEST(Bounds, OfBlendingAreAFewTimesAsWide) {
  Sources sources;
  for (const char* name : {"rain", "snow"}) {
    for (const Format format : all_formats()) {
      const Pass& pass = find_pass(name);
      const Job job = sources.job(pass, {}, {1920, 1080}, format);
      const auto bounds = [&](bool blended) {
        return touched_bounds(pass.reference(job, {{.blended = blended}, {64}}).back(), *job.frame);
      };
      const std::vector<float> summed = bounds(false), blended = bounds(true);
      const auto times = [&](std::size_t percent) {
        return blended[blended.size() * percent / 100] / summed[summed.size() * percent / 100];
      };
      fmt::print("{} in {:9}: median {:.1f} times, 99th percentile {:.1f} times\n", name,
                 info_of(format).name, times(50), times(99));
      EXPECT_GT(times(50), 1) << name;
      EXPECT_LT(times(50), 8) << name;
    }
  }
}

TEST(Bounds, AreZeroWhereNothingIsDrawn) {
  Sources sources;
  for (const auto& [name, sparse] :
       {std::pair("lens", "wetness=0.1"), {"rain", "count=2000"}, {"snow", "count=2000"}}) {
    const Pass& pass = find_pass(name);
    const Job job = sources.job(pass, parse_settings(sparse), {320, 180}, Format::rgba16f);
    const Expected expected = pass.reference(job, {}).back();
    const std::size_t pixels = job.frame->size().pixels();
    const std::size_t untouched = pixels - touched_bounds(expected, *job.frame).size();
    std::size_t exact = 0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel)
      exact += expected.values[pixel * 4].bound == 0 ? 1 : 0;
    EXPECT_GT(untouched, pixels / 2) << name;
    // The rest lie within a rounding error of an edge, or are changed by less than a float can show.
    EXPECT_GE(exact, untouched - untouched / 1000) << name;
  }
}

TEST(Bounds, HoldPositionsToAMillimetreAtAnyTimeAndPlace) {
  const Pass& pass = find_pass("positions");
  for (const char* kind : {"rain", "snow"}) {
    for (const char* where :
         {"", "time=1e7 camera=1e6,1.7,-1e6", "time=-8640000.3 camera=-999999.9,1e6,19.9 regions=8"}) {
      const Job job{.settings = parse_settings(fmt::format("count=4096 kind={} {}", kind, where))};
      const std::vector<Allowed> values = pass.reference(job, {}).front().values;
      const auto widest = std::max_element(values.begin(), values.end(),
                                           [](Allowed a, Allowed b) { return a.bound < b.bound; });
      fmt::print("positions of {} {}: at most {:.3f} mm\n", kind, where, widest->bound * 1000);
      EXPECT_LE(widest->bound, 0.001) << kind << ' ' << where;
    }
  }
}

}  // namespace
}  // namespace rainbench::conformance
