#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// The names of the outputs that a program reads back if it implements no pass of ours, all with all their
// rows. After "output" comes a second run, which began from zeros and not from poison.
inline constexpr const char* second_run = "second run";
// If it is unordered, two runs follow in which every draw adds, in half floats, with each x as x / (1 + |x|).
// No order changes those by more than rounding.
inline constexpr const char* summed_run = "summed";
inline constexpr std::size_t summed_stage = 2;
// The gate holds two builds to the same bar.
inline constexpr double least_summed_psnr = 50;
// Last come the two runs of its reference, if it has one.
inline constexpr const char* reference_run = "reference";

// Throws gpu::Unsupported, or gpu::Error for a program that goes wrong in its set-up.
std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets);

}  // namespace rainbench::own
