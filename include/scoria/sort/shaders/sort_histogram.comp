#version 460
// Counts the digits of every place in one read of the keys, notes what else helps the plan, and clears the
// words of the look-back.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

// Two places share a word, and the host starts enough workgroups for 16 bits to do. Each pair of places has COPIES
// tables, each in a bank of its own. Neighbouring threads use different copies and take the pairs in different orders,
// so that they never meet in a bank, whatever the keys.
layout(constant_id = 14) const uint COPIES = 4;
const uint PLACE_PAIRS = (KEY_BYTES + 1) / 2;
const uint TABLES = PLACE_PAIRS * COPIES;
shared uint counts[DIGITS * TABLES];

layout(push_constant) uniform Arguments {
  Sort sort;
  Address tally;
  Address table;   // null: nothing to clear
  uint pass_tile;  
};

bool in_order = true;
bool unlike_equals = false;

void count_key(Key key) {
  if (KEY_IS_FLOAT) unlike_equals = any(bvec3(unlike_equals, is_nan(key), is_minus_zero(key)));
  const uint first_pair = THREAD % TABLES / COPIES;
  Key number = ordered(sort, key);
  if (KEY_IS_WIDE) {
    number = first_pair >= 2 ? number.yx : number;
    number = first_pair % 2 == 1 ? number >> 16 | number.yx << 16 : number;
  } else if (KEY_BYTES == 4) {
    number.x = first_pair == 1 ? number.x >> 16 | number.x << 16 : number.x;
  }
  [[unroll]] for (uint place = 0; place < KEY_BYTES; ++place) {
    const uint table = (THREAD + place / 2 * COPIES) % TABLES;
    atomicAdd(counts[digit_at(number, place) * TABLES + table], place % 2 == 0 ? 1u : opaque_one(sort) << 16);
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
      const uint halves = counts[entry % DIGITS * TABLES + entry / DIGITS * COPIES + (copy + entry) % COPIES];
      sums += uvec2(halves & 0xFFFFu, halves >> 16);
    }
    const uint at = entry + entry / DIGITS * DIGITS;
    if (sums.x != 0) atomicAdd(Tally(tally).digits[at], sums.x);
    if (sums.y != 0) atomicAdd(Tally(tally).digits[at + DIGITS], sums.y);
  }
}

shared uint findings;

void main() {
  const uint count = element_count(sort.count, sort.capacity);
  const uint tiles = divide_up(count, TILE);
  const uint groups = min(group_count(), tiles);
  if (group_index() >= groups) return;
  for (uint word = THREAD; word < DIGITS * TABLES; word += THREADS) counts[word] = 0;
  if (THREAD == 0) findings = 0;
  barrier();

  [[dont_unroll]] for (uint tile = group_index(); tile < tiles; tile += groups) {
    if (tile + 1 < tiles) {
      count_tile(key_address(sort.source.keys, tile * TILE + THREAD));
    } else {
      count_last_tile(key_address(sort.source.keys, tile * TILE), count - tile * TILE);
    }
  }
  const uint table_vectors = is_null(table) ? 0 : divide_up(count, pass_tile * BAND) * (BAND_ROWS * DIGITS / 4);
  for (uint i = group_index() * THREADS + THREAD; i < table_vectors; i += groups * THREADS) {
    Words4(table).at[i] = uvec4(0);
  }
  atomicOr(findings, (in_order ? 0 : OUT_OF_ORDER) | (unlike_equals ? UNLIKE_EQUALS : 0));
  barrier();

  add_to_tally();
  if (THREAD == 0 && findings != 0) atomicOr(Tally(tally).findings, findings);
}
