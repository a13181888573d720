#version 450

layout(push_constant) uniform Push {
  layout(offset = 80) vec3 colour;
  float opacity;
};
layout(location = 0) in vec2 within;
layout(location = 1) in float strength;
layout(location = 0) out vec4 result;

void main() { result = vec4(colour, opacity * strength * (1.0 - abs(within.x)) * (1.0 - within.y * within.y)); }
