// One soft copy: each texel is the mean of 4 x 4 texels of TEXTURE, by four bilinear taps.
shader_type canvas_item;
render_mode unshaded, blend_disabled;

void fragment() {
	// The copy's size is rounded up, so its UV reaches past the source's edge, where the sampler clamps.
	vec2 size = vec2(textureSize(TEXTURE, 0));
	vec2 uv = UV * 4.0 * ceil(size / 4.0) / size;
	vec2 texel = TEXTURE_PIXEL_SIZE;
	COLOR = 0.25 * (texture(TEXTURE, uv + vec2(-texel.x, -texel.y)) + texture(TEXTURE, uv + vec2(texel.x, -texel.y))
			+ texture(TEXTURE, uv + vec2(-texel.x, texel.y)) + texture(TEXTURE, uv + vec2(texel.x, texel.y)));
}
