#version 450
// Fast because it takes no steps: between two entries the change keeps its sign, so any number of steps is
// one multiply and one clamp. That also frees a long curve's columns to be computed side by side.
#include "common/common.glsl"
#include "wetness/wetness.glsl"

layout(local_size_x = 128) in;

const uint own_columns = 8;      // the host counts on at least so many
const uint most_columns = 1024;  // Lavapipe ends an invocation's loops after 65535 rounds

void main() {
  uint item = list_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  uint player = item % players;
  uint entry = first_entries[player];
  uint last_entry = first_entries[player + 1u] - 1u;

  // Each invocation follows the timeline from its start, so a long one is left to fewer of them.
  uint share = clamp((last_entry - entry) / 2u, own_columns, most_columns);
  uint first_column = item / players * share;
  uint end_column = min(first_column + share, (steps + every - 1u) / every + 1u);

  uint since = 0u;
  float wetness = start;
  float change = change_in_a_step(entries[entry]);
  for (uint column = first_column; column < end_column; ++column) {
    uint now = min(column * every, steps);
    while (entry < last_entry && entries[entry + 1u].step < now) {
      Entry next = entries[++entry];
      wetness = sat(wetness + float(next.step - since) * change);
      since = next.step;
      change = change_in_a_step(next);
    }
    curves[column * players + player] = sat(wetness + float(now - since) * change);
  }
}
