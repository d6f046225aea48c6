#version 460
// Counts the digits of every place in one read of the keys, notes whether they are in order already, and clears the
// words of the look-back.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

// Neighbouring threads count in copies of their own, in banks of their own, so skewed keys cost no more than random
// ones. Two places share a word; the host starts enough workgroups for 16 bits to do.
layout(constant_id = 14) const uint COPIES = 4;
const uint PLACE_PAIRS = (KEY_BYTES + 1) / 2;
shared uint counts[PLACE_PAIRS * DIGITS * COPIES];

layout(push_constant) uniform Arguments {
  Sort sort;
  Address tally;
  Address table;   // null: nothing to clear
  uint pass_tile;  // keys for each DIGITS words of it
};

bool in_order = true;

void count_key(Key key) {
  const Key number = ordered(sort, key);
  [[unroll]] for (uint place = 0; place < KEY_BYTES; ++place) {
    atomicAdd(counts[(place / 2 * DIGITS + digit_at(number, place)) * COPIES + THREAD % COPIES], 1u << (place % 2 * 16));
  }
}

void check_order(Key key, Key next) { in_order = in_order && !is_less(ordered(sort, next), ordered(sort, key)); }

// A whole tile, with at least one key after it.
void count_tile(Address mine) {
  Key keys[ROWS];
  [[unroll]] for (uint row = 0; row < ROWS; ++row) keys[row] = load_near(mine, row * THREADS);
  if (in_order) {
    [[unroll]] for (uint row = 0; row < ROWS; ++row) check_order(keys[row], load_near(mine, row * THREADS + 1));
  }
  [[unroll]] for (uint row = 0; row < ROWS; ++row) count_key(keys[row]);
}

void count_last_tile(Address tile, uint size) {
  [[dont_unroll]] for (uint first = THREAD; first < size; first += 4 * THREADS) {
    Key keys[4];
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      keys[k] = load_near(tile, min(first + k * THREADS, size - 1));
      check_order(keys[k], load_near(tile, min(first + k * THREADS + 1, size - 1)));
    }
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      if (first + k * THREADS < size) count_key(keys[k]);
    }
  }
}

void add_to_tally() {
  for (uint entry = THREAD; entry < PLACE_PAIRS * DIGITS; entry += THREADS) {
    uvec2 sums = uvec2(0);
    [[unroll]] for (uint copy = 0; copy < COPIES; ++copy) {
      const uint halves = counts[entry * COPIES + (copy + entry * COPIES / 32) % COPIES];
      sums += uvec2(halves & 0xFFFFu, halves >> 16);
    }
    const uint at = entry + entry / DIGITS * DIGITS;
    if (sums.x != 0) atomicAdd(Tally(tally).digits[at], sums.x);
    if (sums.y != 0) atomicAdd(Tally(tally).digits[at + DIGITS], sums.y);
  }
}

shared bool disorder_seen;

void main() {
  const uint count = element_count(sort.count, sort.capacity);
  const uint tiles = divide_up(count, TILE);
  const uint groups = min(group_count(), tiles);
  if (group_index() >= groups) return;
  for (uint word = THREAD; word < PLACE_PAIRS * DIGITS * COPIES; word += THREADS) counts[word] = 0;
  if (THREAD == 0) disorder_seen = false;
  barrier();

  [[dont_unroll]] for (uint tile = group_index(); tile < tiles; tile += groups) {
    if (tile + 1 < tiles) {
      count_tile(key_address(sort.source.keys, tile * TILE + THREAD));
    } else {
      count_last_tile(key_address(sort.source.keys, tile * TILE), count - tile * TILE);
    }
  }
  const uint table_vectors = is_null(table) ? 0 : divide_up(count, pass_tile) * (DIGITS / 4);
  for (uint i = group_index() * THREADS + THREAD; i < table_vectors; i += groups * THREADS) Words4(table).at[i] = uvec4(0);
  if (!in_order) disorder_seen = true;
  barrier();

  add_to_tally();
  if (THREAD == 0 && disorder_seen) atomicOr(Tally(tally).out_of_order, 1);
}
