#version 460
// Prefix sums in one pass over memory.
// variant wide: -DVALUE_BITS=64
// variant f64: -DVALUE_BITS=64 -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/algorithm/shaders/value.glsl"

layout(push_constant) uniform Arguments {
  Address source;
  Address target;
  Address device_count;
  Address board;
  uint capacity;
  uint inclusive;  // 0 or 1
};

#define Sum Value
#define SUM_BITS VALUE_BITS
#define plus add
Sum term(uint index) { return load_value(source, index); }

#include "scoria/algorithm/shaders/look_back.glsl"

void store_tile(uint first, uint length, Sum earlier) {
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint k = i * THREADS + THREAD;
    const Sum sum = add(earlier, running[k + inclusive]);
    if (k < length) store_value(target, first + k, sum);
  }
}

void main() {
  const uint count = element_count(device_count, capacity);
  if (group_index() >= divide_up(count, TILE)) return;
  const uint tile = take_tile(board);
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  load_tile(first, length);
  Sum total;
  const Sum before = sum_tile(total);
  publish_total(board, tile, total);
  scan_tile(before);
  store_tile(first, length, look_back(board, tile, total, source == target));
}
