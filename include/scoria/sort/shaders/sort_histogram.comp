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
uint crowding = 0;

Key checked_number(Key key) {
  if (KEY_IS_FLOAT) unlike_equals = any(bvec3(unlike_equals, is_nan(key), is_minus_zero(key)));
  return ordered(sort, key);
}

// Floats that are surely no NaN and no -0 take far fewer instructions.
void keys_to_numbers(inout Key keys[ROWS]) {
  uint largest = 0;  // twice a magnitude
  int lowest = 0;
  [[unroll]] for (uint row = 0; row < ROWS; ++row) {
    largest = max(largest, sign_on_top(keys[row]) * 2);
    lowest = min(lowest, int(sign_on_top(keys[row])));
  }
  if (KEY_IS_FLOAT && largest < sign_on_top(with_highest(INFINITY, 0)) * 2 && lowest != 1 << 31) {
    [[unroll]] for (uint row = 0; row < ROWS; ++row) keys[row] = ordered_integer(sort, mirror_negative(keys[row], ~0u));
  } else {
    [[unroll]] for (uint row = 0; row < ROWS; ++row) keys[row] = checked_number(keys[row]);
  }
}

void count_number(Key number) {
  const uint first_pair = THREAD % TABLES / COPIES;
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

// Without a short circuit, which would make each load wait for the one before.
void check_order(Key key, Key next) {
  in_order = all(bvec2(in_order, !is_less(ordered(sort, next), ordered(sort, key))));
}

Key next_keys[ROWS];

Address own_keys(uint tile) { return key_address(sort.source.keys, tile * TILE + THREAD); }

// Does not wait for them.
void request_keys(uint tile) {
  [[unroll]] for (uint row = 0; row < ROWS; ++row) next_keys[row] = load_near(own_keys(tile), row * THREADS);
}

// A whole tile, with at least one key after it, whose keys have been requested. So is `next` if it is an earlier one.
void count_tile(uint tile, uint next) {
  const Address mine = own_keys(tile);
  Key keys[ROWS];
  [[unroll]] for (uint row = 0; row < ROWS; ++row) keys[row] = next_keys[row];
  if (in_order) {
    [[unroll]] for (uint row = 0; row < ROWS; ++row) check_order(keys[row], load_near(mine, row * THREADS + 1));
  }
  if (next < tile) request_keys(next);
  keys_to_numbers(keys);
  [[unroll]] for (uint row = 0; row < ROWS; ++row) count_number(keys[row]);
  // One pair stands for all the thread's keys.
  if (KEY_BYTES == 4 && ROWS > 1 && (keys[0].x ^ keys[ROWS - 1].x) >> 16 == 0) crowding += ROWS;
}

void count_last_tile(Address tile, uint size) {
  [[dont_unroll]] for (uint first = THREAD; first < size; first += 4 * THREADS) {
    Key keys[4];
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      keys[k] = load_near(tile, min(first + k * THREADS, size - 1));
      check_order(keys[k], load_near(tile, min(first + k * THREADS + 1, size - 1)));
    }
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      if (first + k * THREADS < size) count_number(checked_number(keys[k]));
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
shared uint group_crowding;

void main() {
  const uint count = element_count(sort.count, sort.capacity);
  const uint tiles = divide_up(count, TILE);
  const uint groups = min(group_count(), tiles);
  if (group_index() >= groups) return;
  for (uint word = THREAD; word < DIGITS * TABLES; word += THREADS) counts[word] = 0;
  if (THREAD == 0) findings = group_crowding = 0;
  barrier();

  // Backwards: the cache tends to hold the end of the input, and the first pass then finds the start there.
  const uint last = tiles - 1;
  if (group_index() == 0) count_last_tile(key_address(sort.source.keys, last * TILE), count - last * TILE);
  uint tile = last - (group_index() == 0 ? groups : group_index());
  if (tile < last) request_keys(tile);
  [[dont_unroll]] for (; tile < last; tile -= groups) count_tile(tile, tile - groups);
  const uint table_vectors = is_null(table) ? 0 : divide_up(count, pass_tile * BAND) * (BAND_ROWS * DIGITS / 4);
  for (uint i = group_index() * THREADS + THREAD; i < table_vectors; i += groups * THREADS) {
    Words4(table).at[i] = uvec4(0);
  }
  atomicOr(findings, (in_order ? 0 : OUT_OF_ORDER) | (unlike_equals ? UNLIKE_EQUALS : 0));
  if (crowding != 0) atomicAdd(group_crowding, crowding);
  barrier();

  add_to_tally();
  if (THREAD == 0 && findings != 0) atomicOr(Tally(tally).findings, findings);
  if (THREAD == 0 && group_crowding != 0) atomicAdd(Tally(tally).crowding, group_crowding);
}
