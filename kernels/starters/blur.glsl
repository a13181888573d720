// The mean of 4 x 4 texels, by four taps that each lie between four. A copy's size is rounded up, so its uv
// is not the source's.
vec4 shade(vec2 uv) {
  vec2 middle = 4.0 * floor(uv * size) + 2.0;
  return 0.25 * (textureLod(source, (middle + vec2(-1.0, -1.0)) / source_size, 0.0) +
                 textureLod(source, (middle + vec2(1.0, -1.0)) / source_size, 0.0) +
                 textureLod(source, (middle + vec2(-1.0, 1.0)) / source_size, 0.0) +
                 textureLod(source, (middle + vec2(1.0, 1.0)) / source_size, 0.0));
}
