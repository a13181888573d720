// One invocation projects each particle of each slot. The whole group then draws the streaks one by one: a
// near one has 100 000 pixels, and the dispatch would wait for whichever invocation drew it alone.
const uint group_size = 128;
layout(local_size_x = group_size) in;

VIEW_AND_SOURCE(shares);

bool is_wanted(ivec2 pixel) { return true; }
#include "streaks/scatter.glsl"

shared Streak streaks[group_size];
shared uint streak_count;

void main() {
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) streak_count = 0u;
  barrier();
  uint i = list_group() * group_size + lane;
  uint slot = gl_WorkGroupID.z / shares;
  Streak streak;
  if (i < source.count && project(view, copy_in_slot(source, i, slot), streak)) {
    ivec4 box = box_of(view, streak);
    if (all(lessThanEqual(box.xy, box.zw))) streaks[atomicAdd(streak_count, 1u)] = streak;
  }
  barrier();
  for (uint n = 0u; n < streak_count; ++n)
    scatter(streaks[n], gl_WorkGroupID.z % shares * group_size + lane, shares * group_size);
}
