#version 460
// Keeps, in order, the elements whose flag is set or that start a run of equal keys: a scan of ones and zeros.
// variant wide: -DVALUE_BITS=64
#extension GL_GOOGLE_include_directive : require

#include "scoria/algorithm/shaders/value.glsl"

layout(constant_id = 6) const bool RUNS = false;

layout(push_constant) uniform Arguments {
  Address source;
  Address flags;
  Address target;
  Address positions;  // may be null
  Address kept_count;
  Address device_count;
  Address board;
  uint capacity;
};

#define Sum uint
#define SUM_BITS 32
Sum plus(Sum a, Sum b) { return a + b; }

Sum term(uint index) {
  if (!RUNS) return min(load_word(flags, index), 1u);
  const Value previous = ordered(load_value(source, max(index, 1u) - 1u));
  return ordered(load_value(source, index)) != previous || index == 0u ? 1u : 0u;
}

#include "scoria/algorithm/shaders/look_back.glsl"

Value elements[ITEMS];

void load_elements(uint first, uint length) {
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    elements[i] = load_value(source, first + min(i * THREADS + THREAD, length - 1u));
  }
}

void store_elements(uint earlier) {
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint k = i * THREADS + THREAD;
    const uint rank = running[k];
    if (running[k + 1u] != rank) store_value(target, earlier + rank, elements[i]);
  }
}

void store_positions(uint first, uint earlier) {
  for (uint k = THREAD; k < TILE; k += THREADS) {
    const uint rank = running[k];
    if (running[k + 1u] != rank) store_word(positions, earlier + rank, first + k);
  }
}

// The starts of runs are followed by the end of the last, which makes them the offsets of segments.
void store_count(uint kept, uint count) {
  if (THREAD != 0u) return;
  store_word(kept_count, 0u, kept);
  if (RUNS && !is_null(positions)) store_word(positions, kept, count);
}

void main() {
  const uint count = element_count(device_count, capacity);
  const uint tiles = divide_up(count, TILE);
  if (count == 0u && group_index() == 0u) store_count(0u, 0u);
  if (group_index() >= tiles) return;
  const uint tile = take_tile(board);
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  load_tile(first, length);
  uint total;
  const uint before = sum_tile(total);
  publish_total(board, tile, total);
  load_elements(first, length);
  scan_tile(before);
  const uint earlier = look_back(board, tile, total, false);
  store_elements(earlier);
  if (!is_null(positions)) store_positions(first, earlier);
  if (tile == tiles - 1u) store_count(earlier + total, count);
}
