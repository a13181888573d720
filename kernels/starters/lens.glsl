// One layer of drops, with `cells` across the frame's height, over `under`. `p` is in pixels.
vec3 paint_layer(vec3 under, vec2 p, uint layer, float cells, float share) {
  vec2 g = p * cells / size.y;
  vec2 cell = floor(g);
  float e = edge * cells;
  uvec4 v = hash(uvec4(uvec2(cell), layer, seed));
  float full = min(mix(0.14, 0.4, unit(v.z) * unit(v.w)), 0.5 - e);
  float radius = full * saturate((wetness * share - unit(v.x) * 0.95) * 5.0);
  vec2 jitter = vec2(float(v.y >> 16u), float(v.y & 0xffffu)) / 32768.0 - 1.0;
  vec2 d = (g - (cell + 0.5 + jitter * (0.5 - e - full))) / (radius + e);
  float rho = length(d);
  float mask = smoothstep(0.0, 1.0, (1.0 - rho) * (radius + e) / (2.0 * e)) * saturate(radius / (1.5 * e));
  if (mask == 0.0) return under;

  // The copies' sizes are rounded up, so the frame's uv is not theirs.
  vec2 q = p - d * mask * reach * size.y;
  vec3 soft = textureLod(quarter, q / 4.0 / quarter_size, 0.0).rgb;
  vec3 softer = textureLod(sixteenth, q / 16.0 / sixteenth_size, 0.0).rgb;
  float light = mix(1.08, 0.8, smoothstep(0.0, 1.0, 2.0 * rho - 0.5) * mask);
  return mix(under, mix(soft, softer, 0.6) * light, opacity * mask);
}

vec4 shade(vec2 uv) {
  vec4 own = textureLod(scene, uv, 0.0);
  vec3 colour = paint_layer(own.rgb, uv * size, 2u, 21.0, 0.85);
  colour = paint_layer(colour, uv * size, 1u, 12.0, 1.0);
  colour = paint_layer(colour, uv * size, 0u, 7.0, 1.0);
  return vec4(colour, own.a);
}
