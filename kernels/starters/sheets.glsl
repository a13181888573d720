// `p` is in frame heights. The host works out `scroll`, which floats would get wrong after some hours.
float sheet(vec2 p, float scale, float scrolled) {
  return textureLod(streaks, vec2(scale * (p.x - 0.15 * p.y), scale * p.y - scrolled), 0.0).r;
}

vec4 shade(vec2 uv) {
  vec2 p = uv * size / size.y;
  float density =
      0.5 * sheet(p, 1.0, scroll.x) + 0.35 * sheet(p, 2.0, scroll.y) + 0.2 * sheet(p, 4.0, scroll.z);
  vec4 own = textureLod(scene, uv, 0.0);
  return vec4(mix(own.rgb, colour, 1.0 - exp(-density)), own.a);
}
