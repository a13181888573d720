// Draws, the slow way, the bins whose lists were too short. In most frames there are none. A few groups that
// return at once cost less than an indirect dispatch of no groups.
#include "streaks/counts.glsl"

layout(local_size_x = 128) in;

VIEW_AND_SOURCE(capacity);

bool is_wanted(ivec2 pixel) { return counts[bin_index(view.size, pixel >> bin_bits)] > capacity; }
#include "streaks/scatter.glsl"

void main() {
  if (!spilling) return;
  uint invocations = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_WorkGroupSize.x;
  for (uint i = list_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex; i < source.count;
       i += invocations) {
    Streak streak;
    if (project(view, nearest_copy(source, i), streak)) scatter(streak, gl_WorkGroupID.z, gl_NumWorkGroups.z);
  }
}
