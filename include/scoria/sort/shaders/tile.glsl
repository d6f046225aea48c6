// A tile of keys in the registers of a workgroup. Each warp holds a consecutive part of it, a row of LANES keys after
// another. The includer defines STAGED_WORDS.
#ifndef SCORIA_SORT_TILE_GLSL
#define SCORIA_SORT_TILE_GLSL

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/workgroup.glsl"

uint tile_size;
uint rows;         // those in use
uint first_index;  // in the tile, of this thread's first key
uint index_room;   // from there to the end of the tile or of the warp's part

Key keys[ROWS];
uint values[ROWS];
uint slot_pairs[(ROWS + 1) / 2];  // where each key belongs in the sorted tile, 16 bits each

shared uint staged[STAGED_WORDS];

// Unused rows are skipped four at a time.
#define EACH_ROW(row)                                                       \
  [[unroll]] for (uint four = 0; four < ROWS; four += 4) if (four < rows)   \
  [[unroll]] for (uint row = four; row < four + 4; ++row) if (row < ROWS)
// The rows in which this thread has a key.
#define EACH_KEY(row) EACH_ROW(row) if (holds(row))
// The slots of the sorted tile that this thread writes out.
#define EACH_OUTPUT(row) EACH_ROW(row) if (int(row * THREADS) < int(tile_size - thread))

uint index_of(uint row) { return first_index + row * LANES; }
bool holds(uint row) { return row * LANES < index_room; }
uint output_slot(uint row) { return thread + row * THREADS; }

void begin_tile(uint size, uint used_rows) {
  tile_size = size;
  rows = used_rows;
  first_index = warp * rows * LANES + lane;
  index_room = min(size - min(size, first_index), rows * LANES);
}

uint slot_of(uint row) { return row % 2 == 0 ? slot_pairs[row / 2] & 0xFFFFu : slot_pairs[row / 2] >> 16; }
void add_to_slot(uint row, uint amount) { slot_pairs[row / 2] += amount << (row % 2 * 16); }
void clear_slots() {
  [[unroll]] for (uint pair = 0; pair < (ROWS + 1) / 2; ++pair) slot_pairs[pair] = 0;
}

void load_keys(Address all, uint begin) {
  const Address mine = key_address(all, begin + first_index);
  EACH_KEY(row) keys[row] = load_near(mine, row * LANES);
}

void load_values(Address all, uint begin, uint word) {
  if (is_null(all)) {
    EACH_ROW(row) values[row] = begin + index_of(row);
  } else {
    Words mine = Words(value_address(all, begin + first_index));
    EACH_KEY(row) values[row] = mine.at[row * LANES * VALUE_WORDS + word];
  }
}

void stage_keys() {
  EACH_KEY(row) {
    staged[slot_of(row)] = keys[row].x;
    if (KEY_IS_WIDE) staged[TILE + slot_of(row)] = keys[row].y;
  }
}

Key staged_key(uint slot) { return Key(staged[slot], KEY_IS_WIDE ? staged[TILE + slot] : 0u); }

void stage_values() { EACH_KEY(row) staged[slot_of(row)] = values[row]; }

#endif
