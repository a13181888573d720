#pragma once

#include "runner/errors.h"
#include "runner/request.h"

namespace rainbench {

// The whole of a worker process: loads the request, and answers its parent until that hangs up.
Exit serve(Request request);

}  // namespace rainbench
