#version 460
// The segment that owns each position, and the position's rank in it. Tiles are cut from the output, so the work is
// even for any mix of lengths. A position is looked up only among the segments that its tile touches.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Address offsets;
  Address owners;
  Address ranks;  // may be null
  Address device_segment_count;
  uint segment_capacity;
  uint capacity;
};

// A round of the search for the last segment that starts at or before `position`.
uint narrow_down(uint segment, uint stride, uint position) {
  return load_word(offsets, segment + stride) <= position ? segment + stride : segment;
}

shared uint outer_owners[2];

void find_outer_owners(uint segments, uint first, uint last) {
  if (THREAD < 2u) {
    uint owner = 0u;
    for (uint left = segments; left > 1u; left -= left / 2u) {
      owner = narrow_down(owner, left / 2u, THREAD == 0u ? first : last);
    }
    outer_owners[THREAD] = owner;
  }
  barrier();
}

void main() {
  const uint segments = element_count(device_segment_count, segment_capacity);
  const uint end = min(load_word(offsets, segments), capacity);
  if (segments == 0u || group_index() >= divide_up(end, TILE)) return;
  const uint first = group_index() * TILE;
  const uint length = min(TILE, end - first);
  find_outer_owners(segments, first, first + length - 1u);

  uint found[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) found[i] = outer_owners[0];
  for (uint left = max(outer_owners[0], outer_owners[1]) - outer_owners[0] + 1u; left > 1u; left -= left / 2u) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      found[i] = narrow_down(found[i], left / 2u, first + i * THREADS + THREAD);
    }
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint offset = i * THREADS + THREAD;
    const uint start = load_word(offsets, found[i]);
    if (offset >= length || first + offset < start) continue;
    store_word(owners, first + offset, found[i]);
    if (!is_null(ranks)) store_word(ranks, first + offset, first + offset - start);
  }
}
