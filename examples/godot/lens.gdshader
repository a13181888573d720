// Rain on the glasses, over TEXTURE. The names are those of docs/effects.md.
shader_type canvas_item;
render_mode unshaded, blend_disabled;

uniform sampler2D quarter : filter_linear, repeat_disable;
uniform sampler2D sixteenth : filter_linear, repeat_disable;
uniform float wetness : hint_range(0.0, 1.0) = 1.0;
uniform float edge : hint_range(0.002, 0.016) = 0.012;
uniform float reach : hint_range(0.0, 0.5) = 0.12;
uniform float opacity : hint_range(0.0, 1.0) = 0.9;
uniform uint seed = 0u;

const float CELLS[3] = { 7.0, 12.0, 21.0 };
const float SHARE[3] = { 1.0, 1.0, 0.85 };

uvec4 stir(uvec4 v) {
	v.x += v.y * v.w;
	v.y += v.z * v.x;
	v.z += v.x * v.y;
	v.w += v.y * v.z;
	return v;
}

uvec4 pcg4d(uvec4 v) {
	v = stir(v * 1664525u + 1013904223u);
	return stir(v ^ (v >> 16u));
}

float unit(uint word) {
	return float(word >> 8u) / 16777216.0;
}

// Reads a copy at pixel q of the frame. Its size was rounded up, so it spans more pixels than the frame does.
vec3 soft(sampler2D copy, float shrink, vec2 q) {
	return texture(copy, q / (shrink * vec2(textureSize(copy, 0)))).rgb;
}

void fragment() {
	vec2 frame_size = vec2(textureSize(TEXTURE, 0));
	vec2 p = UV * frame_size;
	COLOR = texture(TEXTURE, UV);

	for (int layer = 2; layer >= 0; layer--) {
		vec2 g = p * CELLS[layer] / frame_size.y;
		vec2 cell = floor(g);
		float e = edge * CELLS[layer];
		uvec4 v = pcg4d(uvec4(uvec2(cell), uint(layer), seed));

		float full = min(mix(0.14, 0.4, unit(v.z) * unit(v.w)), 0.5 - e);
		float size = full * clamp((wetness * SHARE[layer] - unit(v.x) * 0.95) * 5.0, 0.0, 1.0);
		vec2 jitter = vec2(float(v.y >> 16u), float(v.y & 65535u)) / 65536.0;
		vec2 centre = cell + 0.5 + (2.0 * jitter - 1.0) * (0.5 - e - full);

		vec2 d = (g - centre) / (size + e);
		float rho = length(d);
		float mask = smoothstep(0.0, 1.0, (1.0 - rho) * (size + e) / (2.0 * e)) * clamp(size / (1.5 * e), 0.0, 1.0);

		vec2 q = p - d * mask * reach * frame_size.y;
		vec3 colour = mix(soft(quarter, 4.0, q), soft(sixteenth, 16.0, q), 0.6);
		colour *= mix(1.08, 0.8, smoothstep(0.0, 1.0, 2.0 * rho - 0.5) * mask);
		COLOR.rgb = mix(COLOR.rgb, colour, opacity * mask);
	}
}
