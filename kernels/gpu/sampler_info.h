#pragma once

#include "kernels/gpu/device.h"

namespace rainbench::gpu {

VkSamplerCreateInfo sampler_info(Sampling sampling);

}  // namespace rainbench::gpu
