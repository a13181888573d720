#version 450
// A soft particle, premultiplied. Each leaves exp(-add) of what is behind it, so their order does not matter.
#define DRAWS
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "streaks/extras.glsl"

layout(early_fragment_tests) in;

layout(binding = 1) uniform sampler2D depth;
layout(push_constant) uniform Push { layout(offset = 112) vec2 depth_line; };

layout(location = 0) flat in vec4 place;
layout(location = 1) flat in vec3 look;
layout(location = 0) out vec4 blended;

void main() {
  vec2 from_middle = gl_FragCoord.xy - place.xy;
  float beyond_the_end = max(abs(dot(from_middle, place.zw)) - look.x, 0.0);
  float cover = sat(1.0 - length(vec2(beyond_the_end, dot(from_middle, across(place.zw)))));
  // An image of one texel stands for a scene that hides nothing.
  ivec2 pixel = min(ivec2(gl_FragCoord.xy), textureSize(depth, 0) - 1);
  float add = cover * look.y * sat((in_metres(texelFetch(depth, pixel, 0), depth_line).x - look.z) * 4.0);
  if (add <= 0.0) discard;
  // Given colour * alpha, NVIDIA's driver loses even a bright colour under half a code of alpha.
  float left = sat(exp(-add));
  blended = vec4(extras.colour - extras.colour * left, 1.0 - left);
}
