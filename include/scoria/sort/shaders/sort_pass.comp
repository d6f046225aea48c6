#version 460
// One stable pass: each workgroup orders a tile by one digit and moves it to where it belongs.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define STAGED_WORDS (TILE * KEY_WORDS)
#include "scoria/sort/shaders/look_back.glsl"
#include "scoria/sort/shaders/plan.glsl"

// Otherwise `table` holds, for each digit and tile, the keys with that digit in earlier tiles.
layout(constant_id = 12) const bool LOOKS_BACK = true;
// Otherwise the device starts its workgroups in order, and tiles are seldom late without.
layout(constant_id = 13) const bool TAKES_TICKETS = true;

layout(push_constant) uniform Arguments {
  Sort sort;
  Address plan;
  Address tally;
  Address table;
  uint pass_index;
};

Pass pass;
uint output_digits[(ROWS + 3) / 4];
shared uint ticket;

uint digit_of(Key key) { return digit_at(ordered(sort, key), pass.place); }

// Once the tile knows its offsets, the first counters hold them.
uint destination(uint digit, uint slot) { return counters[digit] + slot; }

uint take_tile() {
  if (!TAKES_TICKETS || !LOOKS_BACK) return group_index();
  if (thread == 0) ticket = atomicAdd(Tally(tally).tickets[pass_index], 1);
  barrier();
  return ticket;
}

void copy_tile(Columns from, Columns to, uint begin) {
  [[dont_unroll]] for (uint first = begin + thread; first < begin + tile_size; first += 4 * THREADS) {
    Key batch[4];
    [[unroll]] for (uint k = 0; k < 4; ++k) batch[k] = load_key(from.keys, min(first + k * THREADS, begin + tile_size - 1));
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      if (first + k * THREADS < begin + tile_size) store_key(to.keys, first + k * THREADS, batch[k]);
    }
  }
  Words target = Words(value_address(to.values, begin));
  [[dont_unroll]] for (uint word = thread; word < tile_size * VALUE_WORDS; word += THREADS) {
    target.at[word] = is_null(from.values) ? begin + word : Words(value_address(from.values, begin)).at[word];
  }
}

// Ends with a barrier.
void find_offsets(Columns from, uint tile, uint tiles) {
  EACH_OWN_DIGIT(k) bases[k] = Tally(tally).digits[pass.place * DIGITS + own_digit(k)] - digit_starts[k];
  if (LOOKS_BACK) {
    look_back(table, pass.turn, tile, from.keys);
  } else {
    EACH_OWN_DIGIT(k) counters[own_digit(k)] = bases[k] + load_word(table, own_digit(k) * tiles + tile);
    barrier();
  }
}

void write_keys(Columns to) {
  EACH_OUTPUT(row) {
    const Key key = staged_key(output_slot(row));
    const uint digit = digit_of(key);
    output_digits[row / 4] = row % 4 == 0 ? digit : output_digits[row / 4] + (digit << (row % 4 * 8));
    store_key(to.keys, destination(digit, output_slot(row)), key);
  }
}

void write_values(Columns to) {
  barrier();
  stage_values();
  barrier();
  EACH_OUTPUT(row) {
    const uint digit = output_digits[row / 4] >> (row % 4 * 8) & 255u;
    store_value(to.values, destination(digit, output_slot(row)), 0, staged[output_slot(row)]);
  }
}

// Wider values are fetched in the order of the output, so that whole values are written at once.
void gather_values(Columns from, Columns to, uint begin) {
  barrier();
  EACH_KEY(row) staged[slot_of(row)] = witness(digit_of(keys[row]), row);
  barrier();
  const uint words = max(VALUE_WORDS, 1u);
  [[dont_unroll]] for (uint first = thread; first < tile_size * words; first += 4 * THREADS) {
    uint batch[4];
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      const uint item = min(first + k * THREADS, tile_size * words - 1);
      batch[k] = load_value(from.values, begin + (staged[item / words] & 0xFFFFu), item % words);
    }
    [[unroll]] for (uint k = 0; k < 4; ++k) {
      const uint item = first + k * THREADS;
      const uint slot = item / words;
      if (slot < tile_size) store_value(to.values, destination(staged[slot] >> 16, slot), item % words, batch[k]);
    }
  }
}

void main() {
  begin_workgroup();
  pass = Plan(plan).passes[pass_index];
  const uint count = Plan(plan).count;
  if (pass.groups_x == 0) return;
  const uint tile = take_tile();
  const uint tiles = divide_up(count, TILE);
  if (tile >= tiles) return;
  const Columns from = columns(sort, pass.from);
  const Columns to = columns(sort, pass.to);
  const uint begin = tile * TILE;
  begin_tile(min(count - begin, TILE), ROWS);
  if (pass.place == COPY) {
    copy_tile(from, to, begin);
    return;
  }

  load_keys(from.keys, begin);
  clear_counters();
  if (thread == 0) late_tile = 0;
  barrier();
  rank_keys();
  if (LOOKS_BACK) EACH_OWN_DIGIT(k) publish(table, tile, own_digit(k), OWN_KEYS | digit_counts[k]);
  place_keys();
  stage_keys();
  if (VALUE_WORDS == 1) load_values(from.values, begin, 0);
  find_offsets(from, tile, tiles);
  write_keys(to);
  if (VALUE_WORDS == 1) write_values(to);
  if (VALUE_WORDS > 1) gather_values(from, to, begin);
}
