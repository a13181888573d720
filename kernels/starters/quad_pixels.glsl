layout(binding = 1) uniform sampler2D depth;
layout(location = 0) flat in vec4 segment;
layout(location = 1) flat in vec3 shape;
layout(location = 0) out vec4 premultiplied;

float metres_at(ivec2 pixel) {
  float stored = texelFetch(depth, pixel, 0).r;
  return depth_line.x != 0.0 ? 1.0 / max(stored * depth_line.x + depth_line.y, 1e-6) : min(stored, 1e6);
}

void main() {
  vec2 from_start = gl_FragCoord.xy - segment.xy, along = segment.zw;
  vec2 nearest = along * saturate(dot(from_start, along) / max(dot(along, along), 1e-12));
  float add = saturate(1.0 - distance(from_start, nearest) / shape.x) * shape.y *
              saturate((metres_at(ivec2(gl_FragCoord.xy)) - shape.z) / 0.25);
  // A blend that adds nothing may still round the frame.
  if (add <= 0.0) discard;
  // Given colour * alpha, NVIDIA's driver loses even a bright colour under half a code of alpha.
  float left = exp(-add);
  premultiplied = vec4(colour - colour * left, 1.0 - left);
}
