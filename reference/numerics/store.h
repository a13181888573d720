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

// Clamped to the format's range, and stored as either neighbour. A value that the format holds stays exact,
// unless it may be flushed, or the shader must encode it.
Bounded store(Bounded x, Channel channel);

// In floats, the bound grown by what that rounds away.
Allowed allow(Bounded x);

// The same, of `x` once it is stored.
Allowed allow_stored(Bounded x, Channel channel);

}  // namespace rainbench::reference
