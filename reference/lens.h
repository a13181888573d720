#pragma once

#include "reference/params/effects.h"
#include "reference/picture.h"

namespace rainbench::reference {

// The second is a port's usual mistake: it takes a copy, whose size is rounded up, to span just the frame.
enum class CopySpan { as_defined, the_frame };

Expected lens(const Canvas& canvas, const LensParams& params, CopySpan span = CopySpan::as_defined);

}  // namespace rainbench::reference
