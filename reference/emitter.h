#pragma once

#include "reference/streaks.h"

namespace rainbench::reference {

Expected emitter(const Canvas& canvas, const SceneDepth& depth, const EmitterParams& params);

}  // namespace rainbench::reference
