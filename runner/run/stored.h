#pragma once

#include "reports/history/history.h"
#include "support/lists.h"

namespace rainbench {

// Reads these results files, and every one below these folders. Throws InputError, which names all that are
// damaged, or a shard that is missing.
reports::Chronicle read_stored_runs(const Words& names);

}  // namespace rainbench
