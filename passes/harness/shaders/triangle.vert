#version 450
// One triangle that covers the target. Its coordinates are (0, 0) at the top left and (1, 1) at the bottom right.
layout(location = 0) out COORDINATES coordinates;

void main() {
  vec2 uv = vec2(gl_VertexIndex == 1 ? 2.0 : 0.0, gl_VertexIndex == 2 ? 2.0 : 0.0);
  coordinates = COORDINATES(vec4(uv, 0.0, 1.0));
  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
