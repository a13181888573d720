#pragma once

#include "runner/errors.h"
#include "runner/request.h"

namespace rainbench {

// The whole of `run`, `conform`, `bench` and `fit`. It never opens a device itself.
Exit run_request(Request request);

}  // namespace rainbench
