#pragma once

#include "reference/numerics/bounded.h"
#include "reference/numerics/storage.h"
#include "reference/output.h"
#include "reference/params/formats.h"

namespace rainbench::reference {

// A stored value as a shader sees it.
inline Bounded load(float value, Channel channel) {
  return {value, may_be_flushed(value, channel) ? std::abs(value) : 0};
}

// Clamped to the format's range, and stored as either neighbour. A value that the format holds stays exact,
// unless it may be flushed.
Bounded store(Bounded x, Channel channel);

// In floats, the bound grown by what that rounds away.
Allowed allow(Bounded x);

// The same, of `x` once it is stored.
Allowed allow_stored(Bounded x, Channel channel);

}  // namespace rainbench::reference
