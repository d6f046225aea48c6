#version 460
// Turns offsets into the zeroed `cuts` of the scan kernel, so that a tile need not search them.
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address offsets;
  Address device_segment_count;
  Address device_count;
  Address cuts;
  uint segment_capacity;
  uint capacity;
};

void main() {
  const uint count = element_count(device_count, capacity);
  const uint segments = element_count(device_segment_count, segment_capacity);
  const uint segment = group_index() * THREADS + THREAD;
  if (group_index() > segments / THREADS || segment > segments) return;
  const uint start = min(load_word(offsets, segment), count);
  if (segment == 0u) store_word(cuts, 0u, start);
  if (segment == segments) store_word(cuts, 1u, start);
  if (segment == segments || start == count) return;
  atomicOr(Words(advance(cuts, 4u + start / 32u, 4u)).at[0], 1u << start % 32u);
}
