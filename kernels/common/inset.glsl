// Set where the frame fills only the top left corner of its images, as under dynamic resolution.
layout(constant_id = 104) const bool inset = false;

vec3 filtered_by_hand(sampler2D image, vec2 at, ivec2 size) {
  vec2 place = clamp(at - 0.5, vec2(0.0), vec2(size - 1));
  ivec2 low = ivec2(place);
  ivec2 high = min(low + 1, size - 1);
  vec2 t = place - vec2(low);
  vec3 above = blend(texelFetch(image, low, 0).rgb, texelFetch(image, ivec2(high.x, low.y), 0).rgb, t.x);
  vec3 below = blend(texelFetch(image, ivec2(low.x, high.y), 0).rgb, texelFetch(image, high, 0).rgb, t.x);
  return blend(above, below, t.y);
}

// Left of the first texel, some samplers read the second at a weight of 0.
bool may_read_beyond(vec2 at, ivec2 size) { return any(greaterThanEqual(max(at, 0.0), vec2(size - 1))); }

// A bilinear sample of the image's first `size` texels, clamped to their edge. Near that edge the sampler
// would read the texels beyond it, and a NaN among them would spoil the sample even at a weight of 0.
vec3 sample_within(sampler2D image, vec2 at, ivec2 size) {
  return inset && may_read_beyond(at, size) ? filtered_by_hand(image, at, size)
                                            : textureLod(image, at, 0.0).rgb;
}
