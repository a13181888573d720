#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Push { float amount; };

void main() {
  colour = texture(scene, uv);
  colour.rgb *= 1.0 - amount * smoothstep(0.3, 0.8, distance(uv, vec2(0.5)));
}
