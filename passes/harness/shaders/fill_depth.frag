#version 450
layout(binding = 0) uniform usampler2D codes;
layout(push_constant) uniform Push { uint format; };  // the target's VkFormat

const uint d16 = 124u, d24 = 129u;

void main() {
  uint code = texelFetch(codes, ivec2(gl_FragCoord.xy), 0).x;
  if (format == d16) {
    gl_FragDepth = float(code) / 65535.0;
  } else if (format == d24 && code > 0u) {
    // A division may miss by a code. The float nearest to code / (2^24 - 1) is the one after code / 2^24.
    gl_FragDepth = uintBitsToFloat(floatBitsToUint(ldexp(float(code), -24)) + 1u);
  } else {
    gl_FragDepth = uintBitsToFloat(code);
  }
}
