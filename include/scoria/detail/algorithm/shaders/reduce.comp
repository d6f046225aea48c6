#version 460
// One level of the reduction of a whole span: each workgroup reduces a tile of elements, or of the level below.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
// variant paired: -DVALUE_BITS=64 -DFLOAT64 -DPAIRED
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"

layout(push_constant) uniform Arguments {
  Address source;
  Address device_count;
  Address results;
  Address positions;
  Address below;     // null on level 0
  Address partials;  // null on the last level
  uint capacity;
  uint level;
};

#include "scoria/detail/algorithm/shaders/packet.glsl"
#include "scoria/detail/algorithm/shaders/partial.glsl"

layout(constant_id = id_items) const uint ITEMS = 8u;  // packets a thread
const uint TILE = THREADS * ITEMS * PACKET;

uint inputs_of_level() {
  uint count = element_count(device_count, capacity);
  for (uint i = 0u; i < level; ++i) count = divide_up(count, TILE);
  return count;
}

Partial reduce_aligned_tile(uint first) {
  Words4 packets = own_packets(source, first);
  Partial own = nothing();
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Packet packet = packets.at[i * THREADS];
    const uint start = first + (i * THREADS + THREAD) * PACKET;
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) own = join(own, element(part(packet, j), start + j));
  }
  return own;
}

// In the same order, so that a float sum does not depend on where its span starts.
Partial reduce_any_tile(uint first, uint length, bool of_elements) {
  Partial own = nothing();
  for (uint offset = THREAD * PACKET; offset < length; offset += THREADS * PACKET) {
    [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
      const uint index = first + min(offset + j, length - 1u);
      const Partial next = of_elements ? load_element(index) : load_partial(below, index);
      own = join(own, offset + j < length ? next : nothing());
    }
  }
  return own;
}

Partial reduce_share(uint first, uint length) {
  if (level > 0u) return reduce_any_tile(first, length, false);
  if (SOURCE_HOLDS_TERMS && length == TILE && is_aligned(source, 16u)) return reduce_aligned_tile(first);
  return reduce_any_tile(first, length, true);
}

void main() {
  const uint count = inputs_of_level();
  const uint tile = group_index();
  if (tile >= max(divide_up(count, TILE), 1u)) return;
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  const Partial whole = join_team(reduce_share(first, length), THREADS);
  if (THREAD != 0u) return;
  if (is_null(partials)) {
    store_reduction(0u, whole);
  } else {
    store_partial(partials, tile, whole);
  }
}
