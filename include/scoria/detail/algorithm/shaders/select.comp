#version 460
// Keeps, in order, the elements whose flag is set, that start a run of equal keys, or that pass a user's predicate. A
// tile waits for its place in the output as one bit an element; the elements that it keeps are read afterwards.
//
// A partition runs it twice on one board: with a limit of 0, to count, and then with PARTITION, to move all elements.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/runs.glsl"
#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 8u;  // quads, of four neighbouring elements, a thread
layout(constant_id = id_marks) const uint MARKS = marks_word_flags;
layout(constant_id = id_partition) const bool PARTITION = false;
// An element moves as UNITS pieces of UNIT_BYTES.
layout(constant_id = id_unit_bytes) const uint UNIT_BYTES = 4u;
layout(constant_id = id_units) const uint UNITS = 1u;
const bool RUNS = MARKS == marks_runs;
const uint TILE = THREADS * ITEMS * 4u;
const uint MASKS = (ITEMS + 7u) / 8u;  // words of marks a thread
const uint BATCH = 8u;                 // units that a thread loads before it stores any
const uint SPARSE = 6u;                // a tile keeps few if at most one element in so many

layout(push_constant) uniform Arguments {
  Address source;
  Address flags;
  Address target;
  Address positions;  // may be null
  Address kept_count;
  Address device_count;
  Address board;
  uint capacity;
  uint limit;  // elements past this many kept are only counted
  uint arguments[map_argument_words];
};

#ifdef SNIPPET
#include "scoria/detail/dispatch/shaders/parameters.glsl"
uint mark(uint index) { return scoria_keep(index, load_row(index)) ? 1u : 0u; }
#else
const uint FLAG_BYTES = MARKS == marks_byte_flags ? 1u : 4u;
uint mark(uint index) { return min(load_unit(advance(flags, index, FLAG_BYTES), FLAG_BYTES).x, 1u); }
#endif

// A bit for each kept element of the quad at `offset` of a tile of `length` elements, at least one.
uint mark_quad(uint first, uint length, uint offset) {
  uint marks = 0u;
  if (RUNS) {
    marks = run_heads(source, first + min(offset, length - 1u), first + length - 1u, 4u);
  } else {
    [[unroll]] for (uint i = 0u; i < 4u; ++i) marks |= mark(first + min(offset + i, length - 1u)) << i;
  }
  return marks & ((1u << min(length - min(offset, length), 4u)) - 1u);
}

#define Sum uint
#define SUM_BITS 32
Sum plus(Sum a, Sum b) { return a + b; }
const bool IS_EXACT = true;
#define starts_afresh(sum) false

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

uint marks_of(uvec4 quad) {
  const uvec4 bits = min(quad, 1u) << uvec4(0u, 1u, 2u, 3u);
  return bits.x | bits.y | bits.z | bits.w;
}

// With one load a quad, and all loads before the first use.
void mark_aligned_tile(uint first) {
  Words4 word_flags = Words4(advance(flags, first + 4u * THREAD, 4u));
  Words byte_flags = Words(advance(flags, first + 4u * THREAD, 1u));
  uvec4 quads[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    if (MARKS == marks_word_flags) quads[i] = word_flags.at[i * THREADS];
    if (MARKS == marks_byte_flags) quads[i] = byte_flags.at[i * THREADS] & uvec4(0xFFu) << uvec4(0u, 8u, 16u, 24u);
    if (RUNS) quads[i] = uvec4(quad_heads(source, first + 4u * (i * THREADS + THREAD)));
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) add_marks(i * THREADS + THREAD, RUNS ? quads[i].x : marks_of(quads[i]));
}

void mark_tile(uint first, uint length) {
  const bool has_quads = RUNS ? has_key_quads(source) : is_aligned(flags, MARKS == marks_byte_flags ? 4u : 16u);
  if (MARKS != marks_predicate && length == TILE && has_quads) {
    mark_aligned_tile(first);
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

// The tile's place in the input, and where its kept and its other elements go.
struct Move {
  uint first;
  uint size;
  uint earlier;
  uint earlier_others;
};

bool is_moved(Move move, uint k) { return PARTITION ? k < move.size : is_kept(k); }

uint destination(Move move, uint k) {
  return !PARTITION || is_kept(k) ? move.earlier + rank_of(k) : move.earlier_others + k - rank_of(k);
}

Address unit_address(Address base, uint index, uint unit) {
  const Address at = advance(base, index, UNITS * UNIT_BYTES);
  return UNITS == 1u ? at : add64(at, uvec2(unit % UNITS * UNIT_BYTES, 0u));
}

// A dropped element's load goes to the tile's first instead: no branch, and no traffic to memory.
void move_elements(Move move) {
  for (uint start = THREAD; start < move.size * UNITS; start += BATCH * THREADS) {
    uvec4 units[BATCH];
    [[unroll]] for (uint i = 0u; i < BATCH; ++i) {
      const uint unit = start + i * THREADS;
      const uint k = unit / UNITS;
      units[i] = load_unit(unit_address(source, move.first + (is_moved(move, k) ? k : 0u), unit), UNIT_BYTES);
    }
    [[unroll]] for (uint i = 0u; i < BATCH; ++i) {
      const uint unit = start + i * THREADS;
      const uint k = unit / UNITS;
      if (is_moved(move, k)) store_unit(unit_address(target, destination(move, k), unit), UNIT_BYTES, units[i]);
    }
  }
}

// The element that has `rank` kept ones before it in the tile.
uint find_kept(uint rank) {
  uint word = 0u;
  [[unroll]] for (int bit = 11; bit >= 0; --bit) {
    if (1u << bit >= THREADS * MASKS) continue;
    const uint next = min(word + (1u << bit), THREADS * MASKS - 1u);
    word = ranks[next] <= rank ? next : word;
  }
  const uint mask = masks[word];
  uint k = 0u;
  [[unroll]] for (int bit = 4; bit >= 0; --bit) {
    const uint next = k + (1u << bit);
    k = ranks[word] + bitCount(mask << 32u - next) <= rank ? next : k;
  }
  return 32u * word + k;
}

// A tile that keeps few elements looks for those, so that the others cost nothing.
void move_few(Move move, uint kept) {
  const uint batch = 2u;
  for (uint start = THREAD; start < kept * UNITS; start += batch * THREADS) {
    uvec4 units[batch];
    [[unroll]] for (uint i = 0u; i < batch; ++i) {
      const uint unit = min(start + i * THREADS, kept * UNITS - 1u);
      units[i] = load_unit(unit_address(source, move.first + find_kept(unit / UNITS), unit), UNIT_BYTES);
    }
    [[unroll]] for (uint i = 0u; i < batch; ++i) {
      const uint unit = start + i * THREADS;
      if (unit >= kept * UNITS) break;
      store_unit(unit_address(target, move.earlier + unit / UNITS, unit), UNIT_BYTES, units[i]);
    }
  }
}

// The start of the first run past the limit is the end of the last within it.
void store_positions(Move move) {
  for (uint k = THREAD; k < move.size; k += THREADS) {
    if (!is_moved(move, k)) continue;
    const uint place = destination(move, k);
    if (place < limit || (RUNS && place == limit)) store_word(positions, place, move.first + k);
  }
}

// Leaves only the tile's first `room` marks.
void drop_marks(uint room) {
  barrier();
  for (uint word = THREAD; word < THREADS * MASKS; word += THREADS) {
    uint mask = masks[word];
    while (mask != 0u && ranks[word] + bitCount(mask) > room) mask ^= 1u << findMSB(mask);
    masks[word] = mask;
  }
  barrier();
}

// The starts of runs are followed by the end of the last, which makes them the offsets of segments.
void store_count(uint kept, uint count) {
  if (PARTITION || THREAD != 0u) return;
  store_word(kept_count, 0u, kept);
  if (RUNS && !is_null(positions) && kept <= limit) store_word(positions, kept, count);
}

void main() {
  const uint count = element_count(device_count, capacity);
  const uint tiles = divide_up(count, TILE);
  if (count == 0u && group_index() == 0u) store_count(0u, 0u);
  if (group_index() >= tiles) return;
  const uint tile = PARTITION ? group_index() : take_tile(board);
  const uint first = tile * TILE;
  const uint length = min(TILE, count - first);

  clear_masks();
  mark_tile(first, length);
  uint total;
  const uint before = scan_threads(count_share(), total);
  const Address statuses = PARTITION ? Address(0u) : open_board(board, tile, tiles);
  publish_total(statuses, tile, total);
  rank_share(before);
  const uint earlier = PARTITION ? recall(board, tile, 0u) : look_back(statuses, 0u, tile, total, 0u, Address(0u));
  const Move move = Move(first, length, earlier, PARTITION ? load_word(kept_count, 0u) + first - earlier : 0u);
  if (tile == tiles - 1u) store_count(earlier + total, count);
  if (!is_null(positions)) store_positions(move);
  if (!PARTITION && earlier >= limit) return;
  if (!PARTITION && total <= length / SPARSE) {
    move_few(move, min(total, limit - earlier));
    return;
  }
  if (!PARTITION && total > limit - earlier) drop_marks(limit - earlier);
  move_elements(move);
}
