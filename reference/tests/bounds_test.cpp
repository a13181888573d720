#include <cfenv>
#include <functional>
#include <numbers>

#include "reference/numerics/filter.h"
#include "reference/numerics/srgb.h"
#include "reference/numerics/store.h"
#include "support/tests/property.h"

// The bounds must enclose what floats give, however a device rounds, fuses or reorders.
namespace rainbench::reference {
namespace {

// A device's float: each operation rounds in a direction of its own, and may flush a denormal result.
struct Wayward {
  float value;
};

Wayward rounded_anyhow(const std::function<float()>& operation) {
  constexpr std::array modes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const bool flush = any_whole(0, 1) == 1;
  std::fesetround(modes.at(any_whole(0, 3)));
  const volatile float result = operation();
  std::fesetround(FE_TONEAREST);
  return {flush && std::abs(result) < least_float ? 0 : result};
}

Wayward operator+(Wayward a, Wayward b) {
  return rounded_anyhow([&] { return a.value + b.value; });
}
Wayward operator-(Wayward a, Wayward b) { return a + Wayward{-b.value}; }
Wayward operator*(Wayward a, Wayward b) {
  return rounded_anyhow([&] { return a.value * b.value; });
}
Wayward inverse(Wayward a) {
  return rounded_anyhow([&] { return 1 / a.value; });
}
Wayward fused(Wayward a, Wayward b, Wayward c) {
  return rounded_anyhow([&] { return std::fma(a.value, b.value, c.value); });
}
Wayward saturated(Wayward a) { return {std::clamp(a.value, 0.0F, 1.0F)}; }

// As 1 / inversesqrt.
Wayward root(Wayward a) {
  return a.value == 0 ? a : inverse(inverse(rounded_anyhow([&] { return std::sqrt(a.value); })));
}

// One quantity, as the reference and as a device hold it.
struct Twin {
  Bounded bounded;
  Wayward device;
};

// A float that is exact, or a double that the device has rounded, or one that it holds with some error.
Twin twin_of(double value) {
  const int kind = any_whole(0, 2);
  if (kind == 0) return {static_cast<float>(value), {static_cast<float>(value)}};
  if (kind == 1) return {value, rounded_anyhow([&] { return static_cast<float>(value); })};
  const auto held = static_cast<float>(value * (1 + any_real(-1, 1) * std::exp2(-any_whole(6, 22))));
  return {{value, std::abs(held - value)}, {held}};
}

Twin any_twin(int least_power, int most_power) {
  const double digits = any_whole(0, 3) == 0 ? any_whole(-2, 2) : any_real(-2, 2);
  return twin_of(std::ldexp(digits, any_whole(least_power, most_power)));
}

void assert_encloses(Bounded bounded, Wayward device) {
  const Allowed allowed = allow(bounded);
  RC_LOG() << "the device has " << device.value << " for " << allowed.value << "\n";
  RC_ASSERT(std::abs(double{device.value} - allowed.value) <= allowed.bound);
}

constexpr int bound_trials = 1500;

TEST(BoundedArithmetic, EnclosesEachOperationAtAnyScale) {
  expect_property(
      [] {
        const auto [a, device_a] = any_twin(-70, 30);
        const auto [b, device_b] = any_twin(-60, 30);
        assert_encloses(a + b, device_a + device_b);
        assert_encloses(a - b, device_a - device_b);
        assert_encloses(a * b, device_a * device_b);
        if (b.value != 0) assert_encloses(a / b, device_a * inverse(device_b));
        assert_encloses(min(a, b), {std::min(device_a.value, device_b.value)});
        assert_encloses(max(a, b), {std::max(device_a.value, device_b.value)});
        assert_encloses(sat(a), saturated(device_a));
        assert_encloses(length(a, b), root(device_a * device_a + device_b * device_b));
      },
      bound_trials);
}

TEST(BoundedArithmetic, EnclosesFusedAndChainedOperations) {
  expect_property(
      [] {
        auto [total, device_total] = any_twin(-2, 2);
        for (int step = 0; step < 6; ++step) {
          const auto [a, device_a] = any_twin(-2, 1);
          const auto [b, device_b] = any_twin(-2, 2);
          total = total * a + b;
          device_total = any_whole(0, 1) == 0 ? fused(device_total, device_a, device_b)
                                              : device_total * device_a + device_b;
          assert_encloses(total, device_total);
        }
      },
      bound_trials / 3);
}

TEST(BoundedArithmetic, EnclosesEachWayToMixSmoothAndExponentiate) {
  expect_property(
      [] {
        const auto [a, device_a] = any_twin(-8, 8);
        const auto [b, device_b] = any_twin(-8, 8);
        const auto [t, device_t] = twin_of(std::clamp(any_real(-0.1, 1.1), 0.0, 1.0));
        assert_encloses(mix(a, b, t), device_a + (device_b - device_a) * device_t);
        assert_encloses(mix(a, b, t), device_a * (Wayward{1} - device_t) + device_b * device_t);

        const auto [x, device_x] = twin_of(any_real(-0.2, 1.2));
        const Wayward s = saturated(device_x);
        assert_encloses(smooth(x), s * s * (Wayward{3} - Wayward{2} * s));

        const auto [power, device_power] = twin_of(any_real(-100, 20));
        const Wayward scaled = device_power * Wayward{std::numbers::log2e_v<float>};
        assert_encloses(exp(power), rounded_anyhow([&] { return std::exp2(scaled.value); }));
      },
      bound_trials);
}

TEST(BoundedArithmetic, EnclosesTheDistanceToASegment) {
  expect_property(
      [] {
        const Wayward x{static_cast<float>(any_whole(0, 8000)) + 0.5F};
        const Wayward y{static_cast<float>(any_whole(0, 4000)) + 0.5F};
        const auto beside = [](double at) {
          return twin_of(at + std::ldexp(any_real(-1, 1), any_whole(-3, 9)));
        };
        const Twin from_x = beside(x.value), from_y = beside(y.value);
        const Twin to_x = beside(x.value), to_y = beside(y.value);

        const Wayward along_x = to_x.device - from_x.device, along_y = to_y.device - from_y.device;
        const Wayward off_x = x - from_x.device, off_y = y - from_y.device;
        const Wayward square = along_x * along_x + along_y * along_y;
        RC_PRE(square.value > 0);
        const Wayward t = saturated((off_x * along_x + off_y * along_y) * inverse(square));
        const Wayward gap_x = off_x - t * along_x, gap_y = off_y - t * along_y;
        assert_encloses(distance_to_segment(x.value, y.value, {from_x.bounded, from_y.bounded},
                                            {to_x.bounded, to_y.bounded}),
                        root(gap_x * gap_x + gap_y * gap_y));
      },
      bound_trials / 3);
}

TEST(BoundedArithmetic, KeepsExactResultsExactAndOthersWithinAFewUlps) {
  EXPECT_TRUE((Bounded(3) * 0.25 + 1.5).is_exactly(2.25));
  EXPECT_TRUE((Bounded(0.1) * 0).value == 0 && sat(Bounded(-0.1) * 3).is_exactly(0));
  EXPECT_LT((Bounded(0.1) * 0.7 + 0.3).error, 4 * float_ulp * 0.37);
  EXPECT_GE((1 / Bounded(1e-9, 2e-9)).error, unbounded);
}

TEST(BoundedArithmetic, ASumIsNotExactJustBecauseADoubleLosesItsSmallerTerm) {
  EXPECT_GE((Bounded(1) + 0x1p-60).error, float_ulp);
  EXPECT_GE((Bounded(0x1p-60) + 1).error, float_ulp);
}

TEST(BoundedStore, AllowsEitherNeighbourAndNoValueBeyond) {
  expect_property(
      [] {
        const bool half = any_whole(0, 1) == 1;
        const Format format = half ? Format::rgba16f : Format::rgba8;
        const int code = any_whole(2, half ? 0x7bfc : 252);
        const double sign = half && any_whole(0, 1) == 1 ? -1 : 1;
        const auto stored = [&](int offset) {
          return sign * (half ? from_half(code + offset) : from_unorm8(code + offset));
        };
        const Bounded bounded =
            store({std::lerp(stored(0), stored(1), any_real(0.01, 0.99)), 0}, info_of(format).channels[0]);
        for (const int offset : {0, 1}) assert_encloses(bounded, {static_cast<float>(stored(offset))});
        const bool denormal = half && code < 0x400;
        if (denormal) assert_encloses(bounded, {0});
        RC_ASSERT(bounded.error < std::abs(stored(1) - (denormal ? 0 : stored(0))));
      },
      bound_trials);
}

TEST(BoundedStore, AllowsBothNeighboursInEveryPackedChannelAndNoThird) {
  for (const Channel channel : {ufloat_of(11), ufloat_of(10), unorm_of(10), unorm_of(2), srgb_channel}) {
    const auto next = [&](float value) {
      return quantise(static_cast<float>(value + spacing(value, channel)), channel);
    };
    for (float below = quantise(0x1p-14F, channel); below < range_of(channel).second; below = next(below)) {
      const Bounded stored = store({(double{below} + next(below)) / 2, 0}, channel);
      ASSERT_EQ(stored.low(), below);
      ASSERT_EQ(stored.high(), next(below));
    }
  }
}

TEST(BoundedStore, AllowsAnSrgbTexelThatIsReadAndWrittenOneCodeEitherWay) {
  const auto light = [](int code) { return static_cast<float>(light_from_srgb(code / 255.0)); };
  for (int code = 2; code < 254; ++code) {
    const Bounded copied = store(load(light(code), srgb_channel), srgb_channel);
    ASSERT_TRUE(copied.low() > light(code - 2) && copied.low() <= light(code - 1)) << code;
    ASSERT_TRUE(copied.high() >= light(code + 1) && copied.high() < light(code + 2)) << code;
  }
}

TEST(BoundedStore, ClampsToTheFormatAndKeepsItsValuesExact) {
  EXPECT_TRUE(store({1e6, 10}, half_channel).is_exactly(max_half));
  EXPECT_TRUE(store({1.5, 0.1}, byte_channel).is_exactly(1));
  EXPECT_TRUE(store({-0.5, 0.1}, byte_channel).is_exactly(0));
  EXPECT_TRUE(store({-0.5, 0.1}, ufloat_of(11)).is_exactly(0));
  EXPECT_TRUE(store({1e6, 10}, ufloat_of(10)).is_exactly(64512));
  EXPECT_TRUE(store({0.3, 0.1}, no_channel).is_exactly(1));
  EXPECT_TRUE(store({0.375, 0}, half_channel).is_exactly(0.375));
  EXPECT_TRUE(store({from_unorm8(77), 0}, byte_channel).is_exactly(from_unorm8(77)));
}

TEST(BoundedFilter, EnclosesAFilterWithCoarseWeightsAtEitherKindOfEdge) {
  expect_property(
      [] {
        Plane texels(
            {static_cast<std::uint32_t>(any_whole(1, 5)), static_cast<std::uint32_t>(any_whole(1, 5))});
        for (float& texel : texels.texels()) texel = static_cast<float>(any_real(-1, 8));
        const Edge edge = any_whole(0, 1) == 0 ? Edge::clamped : Edge::repeating;
        const int bits = any_whole(4, 8);
        const auto coordinate = [] {
          return twin_of(any_whole(-12, 24) / 2.0 + any_real(-1, 1) / any_whole(1, 300));
        };
        const Twin x = coordinate(), y = coordinate();

        const auto snapped = [&](Wayward at) {
          const double steps = std::ldexp(at.value - 0.5, bits);
          return std::ldexp(any_whole(0, 1) == 0 ? std::floor(steps) : std::ceil(steps), -bits);
        };
        const auto place = [&](double index, double size) {
          return static_cast<std::uint32_t>(edge == Edge::clamped ? std::clamp(index, 0.0, size - 1)
                                                                  : index - size * std::floor(index / size));
        };
        const double u = snapped(x.device), v = snapped(y.device), i = std::floor(u), j = std::floor(v);
        const auto along = [&](double row) {
          const std::uint32_t held = place(row, texels.height());
          return std::lerp(texels.at(place(i, texels.width()), held),
                           texels.at(place(i + 1, texels.width()), held), u - i);
        };
        const Texel<1> filtered = bilinear<1>(
            FilterAxis(x.bounded, texels.width(), edge, bits),
            FilterAxis(y.bounded, texels.height(), edge, bits),
            [&](std::uint32_t column, std::uint32_t row) { return Texel<1>{{{texels.at(column, row), 0}}}; },
            [](double largest, std::size_t) { return rounding(largest); });
        assert_encloses(filtered[0], {static_cast<float>(std::lerp(along(j), along(j + 1), v - j))});
      },
      bound_trials);
}

}  // namespace
}  // namespace rainbench::reference
