// The light of the burst's particles at `p`, which is in pixels.
float burst_light(vec2 p) {
  float fade = saturate(1.0 - age / 0.5) * alive;
  float light = 0.0;
  for (uint i = 0u; i < burst && fade > 0.0; ++i) {
    uvec4 v = hash(uvec4(i, 0u, 3u, seed));
    vec2 flight = vec2(1.2 * (2.0 * unit(v.x) - 1.0), 1.5 * age - (0.4 + 1.2 * unit(v.y))) * age;
    float radius = size.y * mix(0.006, 0.02, unit(v.z));
    light += smoothstep(0.0, 1.0, 1.0 - distance(p, impact * size + size.y * flight) / radius);
  }
  return light * fade;
}

// The host works out `scroll` and the pages, which floats would get wrong after some minutes.
vec4 shade(vec2 uv) {
  vec2 p = uv * size;
  vec2 u = p / size.y * tiling - vec2(0.0, scroll);
  vec3 now = textureLod(normals, vec3(u, page), 0.0).rgb;
  vec3 n = mix(now, textureLod(normals, vec3(u, next_page), 0.0).rgb, page_blend);
  vec2 q = p - (n.rg - 0.5) * (1.0 - n.b) * n.g * strength * alive * size.y;

  float ramp = 1.0 + (n.g - 0.5) * (n.g < 0.5 ? 1.2 : 1.6);
  vec3 colour = textureLod(scene, q / size, 0.0).rgb;
  colour *= mix(1.0, ramp, saturate(4.0 * (1.0 - n.b)) * shading * alive);
  float rim = smoothstep(0.8, 1.5, length(2.0 * uv - 1.0));
  colour = mix(colour, vec3(0.8, 0.02, 0.02), rim * vignette * alive);
  return vec4(colour + vec3(0.5, 0.6, 0.7) * burst_light(p), textureLod(scene, uv, 0.0).a);
}
