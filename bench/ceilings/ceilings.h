#pragma once

#include "kernels/gpu/device_info.h"
#include "passes/harness/pass.h"
#include "reports/results/results.h"

// The device's limits, each described as a pass so that it is timed and verified like one.
namespace rainbench::bench {

const Pass& read_ceiling();
const Pass& write_ceiling();
const Pass& atomics_ceiling();
const Pass& dispatch_ceiling();
const Pass& arithmetic_ceiling();
const Pass& sampling_ceiling();

// Those, and copy_pass().
const std::vector<const Pass*>& all_ceilings();
bool is_ceiling(const Pass& pass);

// Fills in each row's copy_ratio and floor_share from the ceilings among them.
void relate_to_ceilings(std::vector<reports::BenchmarkRow>& rows);

// A size that fits the device, and beside which the launch of a dispatch costs next to nothing.
Settings ceiling_settings(const Pass& pass, const gpu::DeviceInfo& device);

}  // namespace rainbench::bench
