// A tile of keys in the registers of a workgroup, and the shared memory that they pass through.
// With WARP_STRIPED each warp holds a consecutive part of the tile, a row of LANES keys after another. Otherwise a row
// spans the workgroup.
//
// The loops over rows are flat, constant and almost free of conditions, or drivers neither keep the arrays in
// registers nor overlap one row's wait for memory with the next.
#ifndef SCORIA_SORT_TILE_GLSL
#define SCORIA_SORT_TILE_GLSL

#include "scoria/detail/sort/shaders/data.glsl"
#include "scoria/detail/sort/shaders/workgroup.glsl"

uint tile_size;

Key keys[ROWS];
uint values[ROWS];
uint slots[ROWS];

// Room for a word of each key, skewed, and 16 more. The host may ask for more.
layout(constant_id = staged_words_id) const uint STAGED_WORDS = 1024;
shared uint staged[STAGED_WORDS];

// Where a slot is in `staged`: threads that each walk a run, or keys in arithmetic order, then use different banks.
uint skewed(uint slot) { return slot + slot / 32; }

// `skewed(first + row * THREADS)`, in a form whose second term is constant.
uint skewed_row(uint first, uint row) {
  return THREADS % 32 == 0 ? skewed(first) + skewed(row * THREADS) : skewed(first + row * THREADS);
}

#define EACH_ROW(row) [[unroll]] for (uint row = 0; row < ROWS; ++row)

#ifdef WARP_STRIPED
const uint ROW_STRIDE = LANES;
uint first_index() { return warp * ROWS * LANES + lane; }
#else
const uint ROW_STRIDE = THREADS;
uint first_index() { return thread; }
#endif

uint index_of(uint row) { return first_index() + row * ROW_STRIDE; }
bool has_key(uint row) { return int(row * ROW_STRIDE) < int(tile_size - first_index()); }
#define EACH_KEY(row) EACH_ROW(row) if (has_key(row))

// Leaves out the rows in which no thread has a key, a few at a time. Not for WARP_STRIPED.
#define EACH_USED_ROW(row)                                                                       \
  [[unroll]] for (uint few = 0; few < ROWS; few += 4) if (few == 0 || few * THREADS < tile_size) \
  [[unroll]] for (uint of_few = 0, row = few; of_few < 4; ++of_few, ++row) if (row < ROWS)

// Rows without a key repeat the tile's last.
uint index_or_last(uint row) { return min(index_of(row), tile_size - 1); }

// 0, but not known to be the same in all lanes. NVIDIA's compiler wraps a shared atomic that adds a uniform amount in
// a test for equal addresses and a branch, which keeps it from overlapping the next.
uint opaque_zero(Sort sort) { return thread & (IS_HUGE ? sort.count.x % 4 : sort.capacity >> 31); }

// Whether this thread may hold floats that are equal but differ in their bits: -0 or a NaN.
bool has_special_keys() {
  uint largest = 0;  // twice a magnitude
  int lowest = 0;
  EACH_ROW(row) {
    largest = max(largest, sign_on_top(keys[row]) * 2);
    lowest = min(lowest, int(sign_on_top(keys[row])));
  }
  return KEY_IS_FLOAT && (largest >= sign_on_top(with_highest(INFINITY, 0)) * 2 || lowest == 1 << 31);
}

// `ordered` for a key that is not special, in far fewer instructions.
Key ordered_quickly(Sort sort, Key key) {
  sort.flip |= opaque_zero(sort);  // From a register it shares an instruction with the mask.
  return ordered_integer(sort, KEY_IS_FLOAT ? mirror_negative(key) : key);
}

#endif
