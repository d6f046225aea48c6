#version 460
// One level of the reduction of a whole span: each workgroup reduces a tile of elements, or of the level below.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/algorithm/shaders/partial.glsl"

layout(constant_id = 2) const uint ITEMS = 16u;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Reduction job;
  Address below;     // null on level 0
  Address partials;  // null on the last level
  uint level;
};

uint inputs_of_level() {
  uint count = element_count(job.device_count, job.capacity);
  for (uint i = 0u; i < level; ++i) count = divide_up(count, TILE);
  return count;
}

Partial reduce_full_tile(uint first) {
  Partial own = nothing();
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) own = combine(own, load_element(job, first + i * THREADS + THREAD));
  return own;
}

Partial reduce_any_tile(uint first, uint length) {
  Partial own = nothing();
  for (uint k = THREAD; k < length; k += THREADS) {
    own = combine(own, level == 0u ? load_element(job, first + k) : load_partial(below, first + k));
  }
  return own;
}

void main() {
  const uint count = inputs_of_level();
  const uint tile = group_index();
  if (tile >= max(divide_up(count, TILE), 1u)) return;
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  const Partial own = level == 0u && length == TILE ? reduce_full_tile(first) : reduce_any_tile(first, length);
  const Partial whole = combine_team(own, THREADS);
  if (THREAD != 0u) return;
  if (is_null(partials)) {
    store_result(job, 0u, whole);
  } else {
    store_partial(partials, tile, whole);
  }
}
