#pragma once

#include "passes/harness/pass.h"

// Which pass gets which of the user's settings. A bare name ("count") goes to every pass and stage that has
// it, and a prefixed one ("rain.count") to that pass or stage. The more particular name wins.
namespace rainbench {

// `below` with `above` on top: a name there replaces every name below that it covers, however particular.
Settings overridden(Settings below, const Settings& above);

// The pass's share, under its own names.
Settings settings_for(const Pass& pass, const Settings& settings);

// Throws InputError for a name that no pass has, or a value that none takes.
void check_settings(const Settings& settings);
// Throws InputError that names the pass, if that refuses a value in its share.
void check_settings(const Pass& pass, const Settings& settings);

// The settings that none of these passes reads.
Settings unread_by(const std::vector<const Pass*>& passes, Settings settings);

}  // namespace rainbench
