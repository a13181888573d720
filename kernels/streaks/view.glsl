// Any perspective camera, with a depth in metres or as a rasteriser wrote it.
struct View {
  mat3 rows;  // of the projection: pixels right of and above the frame's middle, times z; and z
  ivec2 size;
  float sight;
  float radius;  // in pixels, times z
  float streak_length;
  float opacity;
  float ceiling;  // 0 where particles do not fade at the ground and the ceiling
};

// Declares `view`, `source`, and one more number of the shader's own.
// These fill the 128 bytes that every device has, so the sight and the ceiling come from the source.
#define VIEW_AND_SOURCE(own)                                                                            \
  layout(push_constant) uniform Push {                                                                  \
    Source source;                                                                                      \
    vec3 row_right;                                                                                     \
    uint frame_size; /* width and height, 16 bits each */                                               \
    vec3 row_up;                                                                                        \
    float focal_radius;                                                                                 \
    vec3 row_forward;                                                                                   \
    float full_length;                                                                                  \
    vec2 depth_line;                                                                                    \
    float full_opacity;                                                                                 \
    uint own;                                                                                           \
  };                                                                                                    \
  View view = View(mat3(row_right, row_up, row_forward), ivec2(frame_size & 0xffffu, frame_size >> 16), \
                   sight_of(source), focal_radius, full_length, full_opacity, ceiling_of(source))

vec3 to_view(View view, vec3 x) { return x * view.rows; }

// The most that a step of one metre changes abs(xy) - slope * z by.
vec2 steepest_escape(View view, vec2 slope) {
  vec2 squares = vec2(dot(view.rows[0], view.rows[0]), dot(view.rows[1], view.rows[1]));
  vec2 shift = to_view(view, view.rows[2]).xy;
  return sqrt(squares + slope * (slope + 2.0 * abs(shift)));
}

// `line` takes a stored depth to 1 / metres. One with no slope stands for an image that holds metres.
// Shaders need not honour infinity.
vec4 in_metres(vec4 stored, vec2 line) {
  return line.x != 0.0 ? 1.0 / max(stored * line.x + line.y, 1e-6) : clamp(stored, -1e6, 1e6);
}
