#pragma once

#include "kernels/headless/logical_device.h"
#include "reports/results/results.h"

namespace rainbench {

reports::DeviceIdentity identity_of(const gpu::DeviceInfo& info);

// Names the moment, this build, the device that was opened with these options, and its shaders.
reports::Context context_of(const gpu::HeadlessOptions& options, gpu::LogicalDevice& logical);

// "Device: llvmpipe (software, not a GPU); driver: ...": the line that opens every run.
std::string device_banner(const reports::DeviceIdentity& device);

}  // namespace rainbench
