#version 450
// Few reads in flight keep to few pages of memory. It takes so many groups that starting them would bind a
// frame which fits the cache, or has smaller texels.
#include "common/common.glsl"

const ivec2 patches = ivec2(1, 2);
const ivec2 runs = ivec2(1, 4);
const bool banded = true;
#include "copy/copy.glsl"
