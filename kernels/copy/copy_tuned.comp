#version 450
// The shape that is never far from the best, whatever the size and format.
#include "common/common.glsl"

const ivec2 patches = ivec2(4, 1);
const ivec2 runs = ivec2(1, 4);
const bool banded = true;
#include "copy/copy.glsl"
