#pragma once

// A GPU sets its own clock, which a probe follows. These are the two changes of speed that matter, as ratios.
namespace rainbench::reports {

// Beyond the probe's own scatter: tables and comparisons note it.
inline constexpr double clock_moved = 1.006;
// The GPU is idle or throttled: timing waits for it, and repeats samples that met it.
inline constexpr double clock_dropped = 1.015;

}  // namespace rainbench::reports
