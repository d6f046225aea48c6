#version 460
// Keeps, in order, the elements whose flag is set or that start a run of equal keys. A tile waits for its place in the
// output as one bit an element; the elements that it keeps are read afterwards.
// variant wide: -DVALUE_BITS=64
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/group.glsl"
#include "scoria/detail/algorithm/shaders/value.glsl"

layout(constant_id = 2) const uint ITEMS = 8u;  // quads, of four neighbouring elements, a thread
layout(constant_id = 6) const bool RUNS = false;
const uint TILE = THREADS * ITEMS * 4u;
const uint MASKS = (ITEMS + 7u) / 8u;  // words of marks a thread
const uint BATCH = 8u;                 // elements that a thread loads before it stores any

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

// A bit for each kept element of the quad at `offset` of a tile of `length` elements, at least one.
uint mark_quad(uint first, uint length, uint offset) {
  const uint start = first + min(offset, length - 1u);
  Value previous = RUNS ? ordered(load_value(source, max(start, 1u) - 1u)) : Value(0u);
  uint marks = 0u;
  [[unroll]] for (uint i = 0u; i < 4u; ++i) {
    const uint index = first + min(offset + i, length - 1u);
    if (RUNS) {
      const Value key = ordered(load_value(source, index));
      marks |= key != previous || index == 0u ? 1u << i : 0u;
      previous = key;
    } else {
      marks |= min(load_word(flags, index), 1u) << i;
    }
  }
  return marks & ((1u << min(length - min(offset, length), 4u)) - 1u);
}

#define Sum uint
#define SUM_BITS 32
Sum plus(Sum a, Sum b) { return a + b; }

Sum recount_share(uint tile) {
  uint own = 0u;
  [[dont_unroll]] for (uint offset = 4u * THREAD; offset < TILE; offset += 4u * THREADS) {
    own += bitCount(mark_quad(tile * TILE, TILE, offset));
  }
  return own;
}

#include "scoria/shaders/look_back.glsl"

shared uint masks[THREADS * MASKS];  // bit k % 32 of word k / 32: whether the tile's element k is kept
shared uint ranks[THREADS * MASKS];  // how many the words before keep

void clear_masks() {
  [[unroll]] for (uint i = 0u; i < MASKS; ++i) masks[i * THREADS + THREAD] = 0u;
  barrier();
}

void add_marks(uint quad, uint marks) { atomicOr(masks[quad / 8u], marks << quad % 8u * 4u); }

void mark_tile(uint first, uint length) {
  if (!RUNS && length == TILE && is_aligned(flags, 16u)) {
    Words4 own = Words4(advance(flags, first + 4u * THREAD, 4u));
    uvec4 quads[ITEMS];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) quads[i] = own.at[i * THREADS];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uvec4 bits = min(quads[i], 1u) << uvec4(0u, 1u, 2u, 3u);
      add_marks(i * THREADS + THREAD, bits.x | bits.y | bits.z | bits.w);
    }
  } else {
    for (uint quad = THREAD; 4u * quad < length; quad += THREADS) add_marks(quad, mark_quad(first, length, 4u * quad));
  }
  barrier();
}

uint count_share() {
  uint own = 0u;
  [[unroll]] for (uint i = 0u; i < MASKS; ++i) own += bitCount(masks[THREAD * MASKS + i]);
  return own;
}

void rank_share(uint before) {
  [[unroll]] for (uint i = 0u; i < MASKS; ++i) {
    ranks[THREAD * MASKS + i] = before;
    before += bitCount(masks[THREAD * MASKS + i]);
  }
}

bool is_kept(uint k) { return (masks[k / 32u] >> k % 32u & 1u) != 0u; }

uint rank_of(uint k) { return ranks[k / 32u] + bitCount(masks[k / 32u] & ((1u << k % 32u) - 1u)); }

// A dropped element's load goes to the tile's first instead: no branch, and no traffic to memory.
void move_elements(uint first, uint length, uint earlier) {
  for (uint start = THREAD; start < length; start += BATCH * THREADS) {
    Value elements[BATCH];
    [[unroll]] for (uint i = 0u; i < BATCH; ++i) {
      const uint k = start + i * THREADS;
      elements[i] = load_value(source, first + (is_kept(k) ? k : 0u));
    }
    [[unroll]] for (uint i = 0u; i < BATCH; ++i) {
      const uint k = start + i * THREADS;
      if (is_kept(k)) store_value(target, earlier + rank_of(k), elements[i]);
    }
  }
}

void store_positions(uint first, uint length, uint earlier) {
  for (uint k = THREAD; k < length; k += THREADS) {
    if (is_kept(k)) store_word(positions, earlier + rank_of(k), first + k);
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

  clear_masks();
  mark_tile(first, length);
  uint total;
  const uint before = scan_threads(count_share(), total);
  publish_total(board, tile, total);
  rank_share(before);
  const uint earlier = look_back(board, tile, total, false);
  move_elements(first, length, earlier);
  if (!is_null(positions)) store_positions(first, length, earlier);
  if (tile == tiles - 1u) store_count(earlier + total, count);
}
