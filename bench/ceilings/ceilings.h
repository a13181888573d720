#pragma once

#include "kernels/gpu/device_info.h"
#include "passes/harness/pass.h"

// The device's limits, each described as a pass so that it is timed and verified like one.
namespace rainbench::bench {

const Pass& read_ceiling();
const Pass& write_ceiling();
const Pass& atomics_ceiling();
const Pass& dispatch_ceiling();

// One of those four, or copy_pass().
bool is_ceiling(const Pass& pass);

// A size that fits the device, and beside which the launch of a dispatch costs next to nothing.
Settings ceiling_settings(const Pass& pass, const gpu::DeviceInfo& device);

}  // namespace rainbench::bench
