#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::reports {

inline constexpr const char* software_caution = "A CPU did this work: its times say nothing about any GPU.";

// Device, benchmark tables, failures and notes, and last the verdict.
std::string console_summary(const Results& results);

// The same for a pull request or job page, with the verdict first.
std::string markdown_summary(const Results& results);

// "rainbench 0.1.0 at 1a2b3c4, shaders 5d6e7f8091a2b3c4, full suite, seed 1, 2026-01-31T12:00:00Z".
std::string run_label(const Context& context);

// "Steam Deck: AMD Custom GPU 0405 (integrated GPU)", or the device alone without a label.
std::string run_title(const Context& context);

// "input frame.png, config game.json, wetness=1". Empty if the user gave none.
std::string work_label(const Context& context);

// Which one of its model the device is, and the layers that were active. Empty if the run does not say.
std::string setup_label(const Context& context);

}  // namespace rainbench::reports
