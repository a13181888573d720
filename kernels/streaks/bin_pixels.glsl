// Lays a bin's sums over the frame, or copies a bin that has none.
void finish_bin(bool with_rain) {
  if (in_place && !with_rain) return;
  ivec2 first = first_in_tile();
  ivec2 size = view.size;
  if (few_registers) {
    EACH_PIXEL_IN_TURN(n, corner + first) {
      ivec2 local = first + step_to(n);
      vec4 texel = texelFetch(frame, corner + local, 0);
      imageStore(target, corner + local, encoded(with_rain ? behind_sum(texel, colour, local) : texel));
    }
    return;
  }
  fetch_texels(frame, corner + first, size);
  if (with_rain) {
    vec3 tint = colour;
    EACH_TEXEL(texels[n] = behind_sum(texels[n], tint, first + step_to(n)));
  }
  store_texels(target, corner + first, size);
}
