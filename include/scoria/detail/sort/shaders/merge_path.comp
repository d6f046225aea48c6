#version 460
// Merges two sorted spans by merge path (Green, McColl and Bader, 2012). A first dispatch finds how many elements of
// `a` come before each tile of the output. In the second, each thread finds the same within its tile, in shared
// memory, and merges its share.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 7u;  // an odd number keeps the threads' shares in different banks
layout(constant_id = id_own) const uint VALUE_WORDS = 0u;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Address a_keys;
  Address b_keys;
  Address a_values;
  Address b_values;
  Address keys;  // null in the first dispatch
  Address values;
  Address splits;  // entry i is for tile i + 1
  Address device_a_count;
  Address device_b_count;
  uint a_capacity;
  uint b_capacity;
  uint flip;  // all ones for descending order
};

Key rank_of(Key bits) { return narrowed(ordered(bits) ^ flip); }

// Integers are staged as their ranks. Floats are not, as equal ones may differ in their bits. It is its own inverse.
Key staged_form(Key bits) { return KIND == FLOATING ? bits : rank_of(bits); }

Key staged_rank(Key staged) { return KIND == FLOATING ? rank_of(staged) : staged; }

// From slot 1, the tile's keys of `a`, then those of `b`; later, the output. The merge reads a little past both ends.
const uint SLOTS = TILE + ITEMS + 2u;
shared uint staged[SLOTS];
shared uint staged_high[KEY_IS_WIDE ? SLOTS : 1u];

void stage(uint slot, Key key) {
  staged[slot + 1u] = key.x;
  if (KEY_IS_WIDE) staged_high[slot + 1u] = key.y;
}

Key staged_key(uint slot) { return Key(staged[slot + 1u], KEY_IS_WIDE ? staged_high[slot + 1u] : 0u); }

// The last multiple of `unit` from `low` to `high` such that the first `diagonal` results take so many keys of `a`, or
// else `low`. Of equal keys, those of `a` come first.
uint search_inputs(uint diagonal, uint low, uint high, uint unit) {
  uint first = low / unit;
  for (uint last = high / unit; first < last;) {
    const uint middle = last - (last - first) / 2u;
    const Key a = load_bits(a_keys, middle * unit - 1u, KEY_BYTES);
    const Key b = load_bits(b_keys, diagonal - middle * unit, KEY_BYTES);
    if (is_less(rank_of(b), rank_of(a))) {
      last = middle - 1u;
    } else {
      first = middle;
    }
  }
  return max(first * unit, low);
}

// How many of the first `diagonal` results are from `a`. All tiles' first steps read the same few keys, which the
// caches then hold.
uint split_inputs(uint diagonal, uint a_count, uint b_count) {
  const uint high = min(diagonal, a_count);
  const uint low = search_inputs(diagonal, diagonal - min(diagonal, b_count), high, TILE);
  return search_inputs(diagonal, low, low + min(high - low, TILE - 1u), 1u);
}

// The same in the tile, with no branch.
uint split_tile(uint diagonal, uint a_length, uint b_length) {
  const uint high = min(diagonal, a_length);
  uint low = diagonal - min(diagonal, b_length);
  [[unroll]] for (int bit = 14; bit >= 0; --bit) {
    if (2u << bit > TILE) continue;
    const uint i = min(low + (1u << bit), high);
    const Key a = staged_rank(staged_key(i - 1u));
    const Key b = staged_rank(staged_key(a_length + diagonal - i));
    low = is_less(b, a) ? low : i;
  }
  return low;
}

struct Tile {
  uint first;
  uint size;
  uint a_first;
  uint a_length;
};

// The clamp matters only for input that is not sorted, and keeps the tile inside it.
Tile find_tile(uint index, uint tiles, uint a_count, uint count) {
  const uint first = index * TILE;
  const uint size = min(TILE, count - first);
  const uint a_first = index == 0u ? 0u : element_count(advance(splits, index - 1u, 4u), a_count);
  const uint a_end = element_count(index == tiles - 1u ? Address(0u) : advance(splits, index, 4u), a_count);
  return Tile(first, size, a_first, min(max(a_end, a_first) - a_first, size));
}

Address source_of(Tile tile, uint slot, Address a, Address b, uint bytes) {
  const bool is_a = slot < tile.a_length;
  return advance(is_a ? a : b, slot + (is_a ? tile.a_first : tile.first - tile.a_first - tile.a_length), bytes);
}

// Whether this thread's slot `item * THREADS + THREAD` is among the first `length`.
bool is_within(uint item, uint length) { return int(item * THREADS) < int(length - THREAD); }

Key load_item(Address own, uint item) {
  return KEY_IS_WIDE ? Words2(own).at[item * THREADS] : Key(Words(own).at[item * THREADS], 0u);
}

void load_tile(Tile tile) {
  const Address own_a = advance(advance(a_keys, tile.a_first, KEY_BYTES), THREAD, KEY_BYTES);
  const Address b_start = advance(advance(b_keys, tile.first - tile.a_first, KEY_BYTES), THREAD, KEY_BYTES);
  // Where this thread's first slot would be if it were one of `b`.
  const Address own_b = add64(b_start, uvec2(-(tile.a_length * KEY_BYTES), tile.a_length != 0u ? ~0u : 0u));
  Key loaded[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Address own = either(is_within(i, tile.a_length), own_a, own_b);
    loaded[i] = is_within(i, tile.size) ? load_item(own, i) : Key(0u);
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) stage(i * THREADS + THREAD, staged_form(loaded[i]));
  barrier();
}

Key merged[ITEMS];
uint origins[ITEMS];  // the slots that they came from

void merge_share(Tile tile) {
  const uint diagonal = min(THREAD * ITEMS, tile.size);
  uint i = split_tile(diagonal, tile.a_length, tile.size - tile.a_length);
  uint j = tile.a_length + diagonal - i;
  Key a = staged_key(i);
  Key b = staged_key(j);
  Key a_rank = staged_rank(a);
  Key b_rank = staged_rank(b);
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const bool takes_b = any(bvec2(i >= tile.a_length, all(bvec2(j < tile.size, is_less(b_rank, a_rank)))));
    merged[item] = either(takes_b, b, a);
    origins[item] = takes_b ? j : i;
    const Key next = staged_key(origins[item] + 1u);
    const Key next_rank = staged_rank(next);
    i = takes_b ? i : origins[item] + 1u;
    j = takes_b ? origins[item] + 1u : j;
    a = either(takes_b, a, next);
    b = either(takes_b, next, b);
    a_rank = either(takes_b, a_rank, next_rank);
    b_rank = either(takes_b, next_rank, b_rank);
  }
}

void store_keys(Tile tile) {
  barrier();
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) stage(THREAD * ITEMS + i, merged[i]);
  barrier();
  const Address own = advance(advance(keys, tile.first, KEY_BYTES), THREAD, KEY_BYTES);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const Key key = staged_form(staged_key(i * THREADS + THREAD));
    if (!is_within(i, tile.size)) continue;
    if (KEY_IS_WIDE) Words2(own).at[i * THREADS] = key;
    if (!KEY_IS_WIDE) Words(own).at[i * THREADS] = key.x;
  }
}

// Neighbouring threads move neighbouring words.
void move_values(Tile tile) {
  barrier();
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) staged[THREAD * ITEMS + i] = origins[i];
  barrier();
  const uint words = max(VALUE_WORDS, 1u);
  const uint total = tile.size * words;
  Words target = Words(advance(values, tile.first, 4u * words));
  for (uint start = THREAD; start < total; start += TILE) {
    uint loaded[ITEMS];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uint word = min(start + i * THREADS, total - 1u);
      loaded[i] = Words(source_of(tile, staged[word / words], a_values, b_values, 4u * words)).at[word % words];
    }
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      if (start + i * THREADS < total) target.at[start + i * THREADS] = loaded[i];
    }
  }
}

void main() {
  const uint a_count = element_count(device_a_count, a_capacity);
  const uint b_count = element_count(device_b_count, b_capacity);
  const uint tiles = divide_up(a_count + b_count, TILE);
  if (is_null(keys)) {
    const uint entry = group_index() * THREADS + THREAD;
    if (entry + 1u < tiles) store_word(splits, entry, split_inputs((entry + 1u) * TILE, a_count, b_count));
    return;
  }
  if (group_index() >= tiles) return;
  const Tile tile = find_tile(group_index(), tiles, a_count, a_count + b_count);
  load_tile(tile);
  merge_share(tile);
  store_keys(tile);
  if (VALUE_WORDS != 0u) move_values(tile);
}
