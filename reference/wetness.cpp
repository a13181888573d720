#include "reference/answers.h"

#include <map>

#include "reference/numerics/hash.h"
#include "reference/numerics/store.h"
#include "support/parallel.h"

namespace rainbench::reference {
namespace {

Bounded step_change(const Exposure& exposure, const WetnessParams& params, double dt) {
  const Bounded pitch = exposure.pitch;
  const Bounded look = mix(1, 0.15, sat(-pitch / 60)) + sat(pitch / 60);
  const Bounded leak = exposure.umbrella ? sat((pitch - 35) / 25) : 1;
  const bool exposed = exposure.outdoors && exposure.rain > 0 && leak.value > 0;
  const Bounded change =
      dt * (exposed ? exposure.rain * leak * look / params.wet_seconds : -1 / Bounded(params.dry_seconds));
  // The sum is compensated or fixed point, of at least 48 bits. Many steps as one product cost one more
  // rounding.
  return {change.value, change.error + rounding(change.largest()) + 0x1p-48};
}

// A kernel may hand its sum on as a float whenever the inputs change, and writes it as one.
Bounded as_written(Bounded sum) {
  if (sum.is_exactly(0) || sum.is_exactly(1)) return sum;
  return {sum.value, sum.error + rounding(sum.largest()) + 0x1p-28};
}

void step_player(std::span<Allowed> curve, const Timeline& timeline, const WetnessParams& params) {
  std::map<std::uint32_t, Exposure> changes{{0, params.initial}};
  for (const TimedExposure& entry : timeline) changes[step_of(entry.time, params.rate)] = entry.exposure;
  const std::uint32_t steps = step_of(params.seconds, params.rate);
  auto next = changes.begin();
  Bounded change;
  Bounded sum = params.start;
  curve[0] = allow(sum);
  for (std::uint32_t step = 0; step < steps; ++step) {
    if (next != changes.end() && next->first == step) {
      change = step_change(next++->second, params, 1.0 / params.rate);
      sum = as_written(sum);
    }
    sum = sat(add_exactly(sum, change));
    if ((step + 1) % params.every == 0 || step + 1 == steps)
      curve[step / params.every + 1] = allow(as_written(sum));
  }
}

}  // namespace

std::uint32_t step_of(double seconds, std::uint32_t rate) {
  return static_cast<std::uint32_t>(std::clamp<double>(std::ceil(seconds * rate - 1e-6), 0, UINT32_MAX));
}

std::uint32_t wetness_columns(const WetnessParams& params) {
  return (step_of(params.seconds, params.rate) + params.every - 1) / params.every + 1;
}

Timeline timeline_of(std::uint32_t player, const Timeline& first, const WetnessParams& params) {
  if (player == 0) return first;
  constexpr std::uint32_t changes = 4;
  Timeline timeline(changes);
  for (std::uint32_t i = 0; i < changes; ++i) {
    const Words v = hash(player, i, 7, params.seed);
    timeline[i] = {(i + unit(v.x)) / changes * params.seconds,
                   {.pitch = 180 * unit(v.y) - 90,
                    .outdoors = hi(v.z) < 0.8,
                    .umbrella = lo(v.z) < 0.3,
                    .rain = unit(v.w)}};
  }
  return timeline;
}

Expected wetness(const WetnessParams& params, const Timeline& first, RowSample sample) {
  Expected expected{Rows<Allowed>::blank("wetness", {wetness_columns(params), params.players}, 1, sample)};
  parallel_for(expected.rows.size(), [&](std::size_t row) {
    step_player({&expected.at(0, row, 0), expected.row_length()},
                timeline_of(expected.rows[row], first, params), params);
  });
  return expected;
}

}  // namespace rainbench::reference
