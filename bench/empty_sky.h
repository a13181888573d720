#pragma once

#include "bench/rows.h"

// A row whose particles are all out of sight is fast, and says nothing of what rain costs.
namespace rainbench::bench {

enum class Sky { no_particles, empty, in_sight };

// Of a timeline, the fullest of its frames. `given` are the user's settings, for all passes.
Sky sky_of(const RowSpec& row, const Settings& given);

// Throws the InputError that says why the row's sky is empty, and how to fill it.
[[noreturn]] void refuse_empty_sky(const RowSpec& row);

// Refuses a row with an empty sky, unless it is one value of a sweep in which others have rain.
void check_skies(const std::vector<RowSpec>& rows, const Settings& given);

}  // namespace rainbench::bench
