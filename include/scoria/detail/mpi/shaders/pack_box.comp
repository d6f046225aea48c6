#version 460
// Copies a box of a row-major array into memory without gaps, or back.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;

// In units of 8 bytes.
layout(push_constant) uniform Arguments {
  Address from;
  Address to;
  uint packs;  // Otherwise `to` is the array.
  uint origin;
  uint row;
  uint plane;
  uint width;
  uint rows;
  uint count;
};

uint index_in_array(uint index) {
  const uint line = index / width;
  return origin + line / rows * plane + line % rows * row + index % width;
}

void main() {
  if (group_index() >= divide_up(count, THREADS * ITEMS)) return;
  const uint first = group_index() * THREADS * ITEMS;
  uvec2 units[ITEMS];
  uint targets[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint dense = first + min(i * THREADS + THREAD, count - 1u - first);
    const uint spread = index_in_array(dense);
    units[i] = Words2(advance(from, packs != 0u ? spread : dense, 8u)).at[0];
    targets[i] = packs != 0u ? dense : spread;
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    if (i * THREADS + THREAD < count - first) Words2(advance(to, targets[i], 8u)).at[0] = units[i];
  }
}
