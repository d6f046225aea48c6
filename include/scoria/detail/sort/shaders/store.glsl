// Writes a tile in its new order. It passes through shared memory a word at a time, so that neighbouring threads write
// neighbouring words. The includer defines `put_at` and `take_from`: where in `staged` a row's word goes, and where the
// word for a row's `output_slot` is then.
#ifndef SCORIA_SORT_STORE_GLSL
#define SCORIA_SORT_STORE_GLSL

#include "scoria/detail/sort/shaders/tile.glsl"

const uint SECTOR_WORDS = 8;

uint put_at(uint row);
uint take_from(uint row);

uint output_begin;
uint lead;  // The rows start this many slots early, so that a warp writes whole sectors. The first wraps around.

void begin_output(uint begin, uint size) {
  tile_size = size;
  output_begin = begin;
  lead = begin % SECTOR_WORDS;
}

uint output_slot(uint row) { return thread - lead + row * THREADS + (row == 0 && thread < lead ? TILE : 0); }
uint skewed_output_slot(uint row) {
  return row == 0 ? skewed(output_slot(0)) : skewed_row(thread - lead + THREADS, row - 1);
}
bool has_output(uint row) {
  return row == 0 ? output_slot(0) < tile_size : int(row * THREADS) < int(tile_size + lead - thread);
}

// Rows that are full need no conditions, so those stand in a branch of their own for each four.
#define EACH_OF_FOUR(row) \
  [[unroll]] for (uint of_four = 0, row = 4 * four; of_four < 4; ++of_four, ++row) if (row < ROWS)
#define EACH_OUTPUT(statement)                                    \
  [[unroll]] for (uint four = 0; four < (ROWS + 3) / 4; ++four) { \
    if (min(4 * four + 4, ROWS) * THREADS <= tile_size + lead) {  \
      EACH_OF_FOUR(row) if (row != 0 || has_output(0)) statement; \
    } else {                                                      \
      EACH_OF_FOUR(row) if (has_output(row)) statement;           \
    }                                                             \
  }

void store_keys(Address all) {
  const Address first_row = key_address(all, output_begin + output_slot(0));
  const Address second_row = key_address(all, output_begin + thread - lead + THREADS);
  EACH_OUTPUT(store_near(row == 0 ? first_row : second_row, (max(row, 1u) - 1) * THREADS, keys[row]));
}

void store_values(Address all) {
  const Address first_row = value_address(all, output_begin + output_slot(0));
  const Address second_row = value_address(all, output_begin + thread - lead + THREADS);
  EACH_OUTPUT(Data(row == 0 ? first_row : second_row).at[(max(row, 1u) - 1) * THREADS] = values[row]);
}

#define STAGE(word) barrier(); EACH_ROW(row) staged[put_at(row)] = word; barrier()
#define REORDER(word) STAGE(word); EACH_ROW(row) word = staged[take_from(row)]

// `values` has each one's index, in the order of the output. Neighbouring threads move neighbouring words, but in
// place all must read one word of their values before any writes it.
void fetch_long_values(Address from, Address to) {
  barrier();
  EACH_ROW(row) staged[output_slot(row)] = values[row];
  barrier();
  const uint words = max(VALUE_WORDS, 1u);
  const bool in_place = from == to;
  [[dont_unroll]] for (uint round = 0; round < words; ++round) {
    EACH_ROW(row) {
      const uint slot = min(thread + row * THREADS, tile_size - 1);
      const uint item = in_place ? slot * words + round : round * tile_size + slot;
      values[row] = load_value(from, staged[item / words], item % words);
    }
    if (in_place) {
      groupMemoryBarrier();
      barrier();
    }
    EACH_ROW(row) {
      const uint slot = thread + row * THREADS;
      const uint item = in_place ? slot * words + round : round * tile_size + slot;
      if (slot < tile_size) Data(value_address(to, output_begin)).at[item] = values[row];
    }
  }
}

// Also in place: every thread has staged what it read before any writes.
void store_tile(Columns from, Columns to) {
  REORDER(keys[row].x);
  if (KEY_IS_WIDE) {
    REORDER(keys[row].y);
  }
  store_keys(to.keys);
  if (VALUE_WORDS == 0) return;
  REORDER(values[row]);
  if (VALUE_WORDS == 1) store_values(to.values);
  if (VALUE_WORDS > 1) fetch_long_values(from.values, to.values);
}

#endif
