#pragma once

#include "reference/numerics/bounded.h"
#include "reference/numerics/storage.h"
#include "reference/output.h"
#include "reference/params/formats.h"

namespace rainbench::reference {

// Vulkan states no bound for decoding sRGB. We assume, and a probe checks, that it is within half a step.
inline double decoding_error(double value, Channel channel) {
  return channel.encoding == Encoding::srgb ? spacing(value, channel) / 2 : 0;
}

// A stored value as a shader sees it.
inline Bounded load(float value, Channel channel) {
  return {value, may_be_flushed(value, channel) ? std::abs(value) : decoding_error(value, channel)};
}

// The same of what store() gave, which allows for flushing already.
inline Bounded load(Bounded stored, Channel channel) {
  return {stored.value, stored.error + decoding_error(stored.high(), channel)};
}

// How far the floats' rounding may move a value before it is rounded to a code, as a share of it. A UNORM is
// scaled. For sRGB the shader's power and the sums around it cost 30 ULP, and the curve makes that 2.4 times
// as much light.
inline double encoding_error(Channel channel) {
  if (channel.encoding == Encoding::srgb) return 72 * float_ulp;
  return channel.encoding == Encoding::unorm ? float_ulp : 0;
}

// Clamped to the format's range, and stored as either neighbour. A value that the format holds stays exact,
// unless it may be flushed, or the shader must encode it.
inline Bounded store(Bounded x, Channel channel) {
  const auto [least, most] = std::pair<double, double>(range_of(channel));
  const double value = std::clamp(x.value, least, most);
  double low = std::clamp(x.low(), least, most);
  double high = std::clamp(x.high(), least, most);
  if (may_be_flushed(low, channel)) low = std::min(low, 0.0);
  if (may_be_flushed(high, channel)) high = std::max(high, 0.0);
  if (low == high && channel.encoding == Encoding::unorm &&
      quantise(static_cast<float>(value), channel) == value)
    return {value, 0};
  const double moved = encoding_error(channel);
  return spanning(value, std::max(stored_at_or_below(low * (1 - moved), channel), least),
                  std::min(stored_at_or_above(high * (1 + moved), channel), most));
}

// In floats, the bound grown by what that rounds away.
inline Allowed allow(Bounded x) {
  const auto value = static_cast<float>(x.value);
  const double bound = std::min(x.error, unbounded) + std::abs(value - x.value);
  return {value, bound > 0 ? static_cast<float>(std::max(bound * (1 + float_ulp), least_float)) : 0};
}

// The same, of `x` once it is stored.
inline Allowed allow_stored(Bounded x, Channel channel) {
  const auto [least, most] = std::pair<double, double>(range_of(channel));
  Allowed allowed = allow(store(x, channel));
  allowed.for_store = std::max(allowed.bound - allow(clamp(x, least, most)).bound, 0.0F);
  return allowed;
}

}  // namespace rainbench::reference
