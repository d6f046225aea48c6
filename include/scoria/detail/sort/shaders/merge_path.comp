#version 460
// Merges two sorted spans by merge path (Green, McColl and Bader, 2012). A first dispatch finds how many elements of
// `a` come before each tile of the output. In the second, each thread finds the same within its tile, in shared
// memory, and merges its share.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = 2) const uint ITEMS = 7u;  // an odd number keeps the threads' shares in different banks
layout(constant_id = 4) const uint VALUE_WORDS = 0u;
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

// The tile's keys of `a`, then those of `b`. Later, the words of the output.
shared uint staged[TILE];
shared uint staged_high[KEY_IS_WIDE ? TILE : 1u];

void stage(uint slot, Key bits) {
  staged[slot] = bits.x;
  if (KEY_IS_WIDE) staged_high[slot] = bits.y;
}

Key staged_key(uint slot) { return Key(staged[slot], KEY_IS_WIDE ? staged_high[slot] : 0u); }

// How many of the first `diagonal` results are from `a`, which wins ties.
uint split(uint diagonal, uint a_length, uint b_length, bool is_staged) {
  uint low = diagonal - min(diagonal, b_length);
  uint high = min(diagonal, a_length);
  while (low < high) {
    const uint i = low + (high - low) / 2u;
    const uint j = diagonal - 1u - i;
    const Key a = is_staged ? staged_key(i) : load_bits(a_keys, i, KEY_BYTES);
    const Key b = is_staged ? staged_key(a_length + j) : load_bits(b_keys, j, KEY_BYTES);
    if (is_less(rank_of(b), rank_of(a))) {
      high = i;
    } else {
      low = i + 1u;
    }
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

void load_tile(Tile tile) {
  Key loaded[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint slot = min(i * THREADS + THREAD, tile.size - 1u);
    loaded[i] = load_bits(source_of(tile, slot, a_keys, b_keys, KEY_BYTES), 0u, KEY_BYTES);
  }
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) stage(i * THREADS + THREAD, loaded[i]);
  barrier();
}

Key merged[ITEMS];
uint origins[ITEMS];  // the slots that they came from

void merge_share(Tile tile) {
  const uint diagonal = min(THREAD * ITEMS, tile.size);
  uint i = split(diagonal, tile.a_length, tile.size - tile.a_length, true);
  uint j = tile.a_length + diagonal - i;
  Key a = staged_key(min(i, TILE - 1u));
  Key b = staged_key(min(j, TILE - 1u));
  [[unroll]] for (uint item = 0u; item < ITEMS; ++item) {
    const bool takes_b = any(bvec2(i >= tile.a_length, all(bvec2(j < tile.size, is_less(rank_of(b), rank_of(a))))));
    merged[item] = either(takes_b, b, a);
    origins[item] = takes_b ? j : i;
    i += takes_b ? 0u : 1u;
    j += takes_b ? 1u : 0u;
    const Key next = staged_key(min(origins[item] + 1u, TILE - 1u));
    a = either(takes_b, a, next);
    b = either(takes_b, next, b);
  }
}

void store_keys(Tile tile) {
  barrier();
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) stage(THREAD * ITEMS + i, merged[i]);
  barrier();
  const Address target = advance(keys, tile.first, KEY_BYTES);
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint slot = i * THREADS + THREAD;
    if (slot < tile.size) store_words(target, slot, staged_key(slot));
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
    if (entry + 1u < tiles) store_word(splits, entry, split((entry + 1u) * TILE, a_count, b_count, false));
    return;
  }
  if (group_index() >= tiles) return;
  const Tile tile = find_tile(group_index(), tiles, a_count, a_count + b_count);
  load_tile(tile);
  merge_share(tile);
  store_keys(tile);
  if (VALUE_WORDS != 0u) move_values(tile);
}
