// One invocation projects each particle of each slot. The whole group then draws the streaks one by one: a
// near one has 100 000 pixels, and the dispatch would wait for whichever invocation drew it alone.
const uint group_size = 128;
layout(local_size_x = group_size) in;

VIEW_AND_SOURCE(shares);

// For a frame whose bins are too crowded for lists. The host then gives one slot, which stands for the
// nearest copy. Most streaks of such a frame are too small to share.
// Listing such a frame lost: 4 million particles at 160x90 took an H100 1013 us, or 867 with each bin's list
// holding projected streaks, against 198 here.
SHORT_PATH(crowded);
const int most_drawn_alone = 64;

#include "streaks/scatter.glsl"

shared Streak streaks[group_size];
shared uint streak_count;

void main() {
#ifdef SHELTER_GLSL
  if (sheltered) roofs = extras.roofs;
#endif
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) streak_count = 0u;
  barrier();
  uint i = list_group() * group_size + lane;
  uint slot = gl_WorkGroupID.z / shares;
  uint share = gl_WorkGroupID.z % shares;
  Streak streak;
  if (i < source.count &&
      project(view, crowded ? nearest_copy(source, i) : copy_in_slot(source, i, slot), streak)) {
    ivec4 box = box_of(view, streak);
    ivec2 extent = max(box.zw - box.xy + 1, 0);
    if (extent.x * extent.y > (crowded ? most_drawn_alone : 0)) {
      streaks[atomicAdd(streak_count, 1u)] = streak;
    } else if (crowded) {
      scatter(streak, share, shares);
    }
  }
  barrier();
  for (uint n = 0u; n < streak_count; ++n)
    scatter(streaks[n], share * group_size + lane, shares * group_size);
}
