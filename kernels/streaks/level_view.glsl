// A camera that only turns and tilts, with a depth in metres. engine_view.glsl offers the same names.
struct View {
  vec4 turn;  // cos and sin of yaw, then of pitch
  ivec2 size;
  float focal;
  float sight;
  float radius;
  float streak_length;
  float opacity;
  float ceiling;  // 0 where particles do not fade at the ground and the ceiling
};

// Declares `view`, `source`, and one more number of the shader's own.
#define VIEW_AND_SOURCE(own)           \
  layout(push_constant) uniform Push { \
    View view;                         \
    Source source;                     \
    uint own;                          \
  }

// Right, up and forward.
vec3 to_view(View view, vec3 x) {
  float ahead = x.x * view.turn.y + x.z * view.turn.x;
  return vec3(x.x * view.turn.x - x.z * view.turn.y, x.y * view.turn.z - ahead * view.turn.w,
              ahead * view.turn.z + x.y * view.turn.w);
}

// The most that a step of one metre changes abs(xy) - slope * z by.
vec2 steepest_escape(View view, vec2 slope) { return sqrt(1.0 + slope * slope); }

// Shaders need not honour infinity.
#define IN_METRES(stored) clamp(stored, -1e6, 1e6)
