#version 450
// With half the bytes a texel, it takes wider patches and more of them to keep the memory busy.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 8);
const ivec2 runs = ivec2(2, 2);
const bool banded = false;
#include "copy/copy.glsl"
