// A tile of keys in the registers of a workgroup. Each warp holds a consecutive part of it, a row of LANES keys after
// another. The includer defines STAGED_WORDS, and PADDED if it fills a partial tile up with keys that sort last.
//
// The loops over rows are flat, constant and almost free of conditions, or drivers neither keep the arrays in
// registers nor overlap one row's wait for memory with the next.
#ifndef SCORIA_SORT_TILE_GLSL
#define SCORIA_SORT_TILE_GLSL

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/workgroup.glsl"

uint one;  // from opaque_one
uint tile_size;
uint rows;         // those in use
uint first_index;  // in the tile, of this thread's first key
uint index_room;   // from there to the end of the tile or of the warp's part

Key keys[ROWS];
uint values[ROWS];
uint slots[ROWS];  // where each key belongs in the sorted tile

shared uint staged[STAGED_WORDS];

// Unused rows are skipped four at a time.
#define EACH_ROW(row)                                                                    \
  [[unroll]] for (uint four = 0; four < (ROWS + 3) / 4; ++four) if (PADDED || 4 * four < rows) \
  [[unroll]] for (uint step = 0, row = 4 * four; step < 4; ++step, ++row) if (row < ROWS)
// The rows in which this thread has a key.
#define EACH_KEY(row) EACH_ROW(row) if (holds(row))

uint index_of(uint row) { return first_index + row * LANES; }
bool holds(uint row) { return PADDED || row * LANES < index_room; }

void begin_tile(uint size, uint used_rows) {
  tile_size = size;
  rows = used_rows;
  first_index = warp * rows * LANES + lane;
  index_room = min(size - min(size, first_index), rows * LANES);
}

// Rows without a key get a copy of the tile's last.
void load_keys(Address all, uint begin) {
  const Address tile = key_address(all, begin);
  EACH_ROW(row) keys[row] = load_near(tile, min(index_of(row), tile_size - 1));
}

void load_values(Address all, uint begin, uint word) {
  const Address tile = value_address(all, begin);
  if (is_null(all)) {
    EACH_ROW(row) values[row] = begin + index_of(row);
  } else if (PADDED && tile_size == TILE) {
    Words mine = Words(value_address(tile, first_index));
    EACH_ROW(row) values[row] = mine.at[row * LANES * VALUE_WORDS + word];
  } else {
    EACH_ROW(row) values[row] = Words(tile).at[min(index_of(row), tile_size - 1) * VALUE_WORDS + word];
  }
}

#endif
