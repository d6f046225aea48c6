#version 460
// One stable pass: a workgroup orders a tile by one digit and moves it to where it belongs. If there are fewer
// workgroups than tiles it goes on with another, which it has loaded meanwhile.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define PADDED true
#define STAGED_WORDS (TILE * KEY_WORDS)
#include "scoria/sort/shaders/look_back.glsl"

// Otherwise `table` holds, for each digit and tile, the keys with that digit in earlier tiles.
layout(constant_id = 12) const bool LOOKS_BACK = true;
// Otherwise the device starts its workgroups in order, so that with one for each tile few are late without.
layout(constant_id = 13) const bool NEEDS_TICKETS = true;

// This kernel, for signed integers, sorts floats among which is no -0 and no NaN; the one for floats does the rest.
// Their order costs two instructions a key this way, instead of a fifth of the pass.
layout(constant_id = 19) const bool MIRRORS_FLOATS = false;

layout(push_constant) uniform Arguments {
  Sort sort;
  Address plan;
  Address tally;
  Address table;
  uint pass_index;
};

Pass pass;
Columns from;
Columns to;
uint count;
uint tiles;
Key next_keys[ROWS];
shared uint next_tile;

Key converted(Key key, uint bits) { return MIRRORS_FLOATS ? mirror_negative(key, bits) : key; }
Key received(Key key) { return converted(key, pass.encodes); }

uint digit_of(Key key) {
  const uint digit = digit_at(KEY_IS_FLOAT ? float_as_signed(key) : key, pass.place);
  return (digit ^ digit_at(sort.flip, pass.place)) & digit_at(sort.mask, pass.place);
}

#include "scoria/sort/shaders/scatter.glsl"

uint take_ticket() { return atomicAdd(Tally(tally).tickets[pass_index], one); }
uint tile_of(uint ticket) { return ticket + 1 < tiles ? ticket : tiles; }

// The last tile goes first, and its workgroup takes no other. A partial tile runs code that no cache holds, which at
// the end of the pass would keep the whole device waiting.
uint take_first_tile() {
  if (!LOOKS_BACK) return group_index();
  if (group_index() == 0) return tiles - 1;
  if (!NEEDS_TICKETS && group_count() >= tiles) return tile_of(group_index() - 1);
  if (thread == 0) next_tile = tile_of(take_ticket());
  barrier();
  return next_tile;
}

// Does not wait for them.
void request_keys(uint tile, const uint first_row, const uint end_row) {
  if (tile >= count / TILE) return;
  const Address mine = key_address(from.keys, tile * TILE + first_index);
  EACH_ROW(row) if (row >= first_row && row < end_row) next_keys[row] = load_near(mine, row * LANES);
}

// Global and shared memory are reached through one queue, so the next tile's keys are requested in three parts, or,
// where registers are short, all with the first.
void request_part(uint tile, const uint part) {
  if (!LOOKS_BACK) return;
  if (VALUE_WORDS == 0 && !KEY_IS_FLOAT) {
    request_keys(tile, ROWS * part / 3, ROWS * (part + 1) / 3);
  } else if (part == 0) {
    request_keys(tile, 0, ROWS);
  }
}

void receive_keys(uint begin) {
  if (tile_size == TILE) {
    EACH_ROW(row) keys[row] = received(next_keys[row]);
  } else {
    load_keys(from.keys, begin);
    EACH_ROW(row) keys[row] = index_of(row) < tile_size ? received(keys[row]) : last_key(sort, pass.place);
  }
}

// Ends with a barrier.
void find_offsets(uint tile) {
  if (LOOKS_BACK && tile + 1 == tiles) {
    count_from_end(advance(tally, TALLY_HEAD_WORDS + pass.place * DIGITS, 4), count);
  } else if (LOOKS_BACK) {
    look_back(from.keys, tile);
  } else {
    EACH_OWN_DIGIT(k) {
      offsets[own_digit(k)] = known_counts[k] + load_word(table, own_digit(k) * tiles + tile) - digit_starts[k];
    }
    barrier();
  }
}

// Where keys that compare equal are the same, and carry nothing, only their order by the places so far matters. That
// can be read off the staged keys, which is cheaper than verify_slots.
void verify_keys() {
  barrier();
  const Key places = bits_from(pass.first_place) & ~bits_from(pass.place + 1);
  Key previous = ordered(sort, staged_key(checked_slot(0))) & places;
  bool rising = true;
  [[unroll]] for (uint step = 1; step <= CHECKED; ++step) {
    const Key next = ordered(sort, staged_key(checked_slot(step))) & places;
    rising = rising && !is_less(next, previous);
    previous = next;
  }
  if (!rising) misranked = true;
}

// Leaves the keys staged in order, unless `misranked` is set by the next barrier.
void verify_and_stage() {
  // Padding must stay behind the keys that it ties with.
  const bool by_keys = VALUE_WORDS == 0 && pass.first_place != NO_PLACE && tile_size == TILE;
  if (RANK_BY_ATOMICS && !by_keys) verify_slots();
  stage_keys();
  if (RANK_BY_ATOMICS && by_keys && pass.first_place != pass.place) verify_keys();
}

void redo_if_misranked() {
  if (!RANK_BY_ATOMICS || !misranked) return;
  rank_by_comparing();
  stage_keys();
  barrier();
}

// Returns the tile to do next, if this workgroup `goes_on`.
uint sort_tile(uint tile, bool goes_on) {
  const uint begin = tile * TILE;
  begin_tile(min(count - begin, TILE), ROWS);
  // Adds nothing, but keeps the compiler from holding every row's index in a register from tile to tile.
  if (VALUE_WORDS > 0 || KEY_IS_FLOAT) first_index += tile >> 31;
  receive_keys(begin);
  uint next = tiles;
  if (goes_on && thread == 0) next = take_ticket();
  rank_keys(pass.frequent == NO_DIGIT ? digit_of_run() : pass.frequent);
  if (LOOKS_BACK) publish(tile);
  if (thread == 0) next_tile = tile_of(next);
  start_counters();
  next = next_tile;
  request_part(next, 0);
  ranks_to_slots();
  request_part(next, 1);
  verify_and_stage();
  find_offsets(tile);
  redo_if_misranked();
  if (VALUE_WORDS == 1) request_values(begin);
  request_part(next, 2);
  scatter_tile(begin);
  return next;
}

void main() {
  begin_workgroup();
  one = opaque_one(sort);
  pass = Plan(plan).passes[pass_index];
  count = Plan(plan).count;
  tiles = divide_up(count, TILE);
  from = columns(sort, pass.from);
  to = columns(sort, pass.to);
  if (pass.groups_x == 0 || (pass.as_integers != 0) != MIRRORS_FLOATS) return;
  if (pass.place == COPY) {
    for (uint tile = group_index(); tile < tiles; tile += group_count()) {
      copy_tile(tile * TILE, min(count - tile * TILE, TILE));
    }
    return;
  }

  uint tile = take_first_tile();
  if (tile >= tiles) return;
  begin_tile(TILE, ROWS);
  request_keys(tile, 0, ROWS);
  begin_look_back(table, pass.turn);
  EACH_OWN_DIGIT(k) known_counts[k] = Tally(tally).digits[pass.place * DIGITS + own_digit(k)];
  // Tickets are taken a tile ahead, so without a bound some workgroup would end a whole tile after the others.
  const uint share = divide_up(tiles - 1, max(group_count() - 1, 1u));
  uint tiles_left = tile + 1 == tiles ? 1 : share + share / 16;
  [[dont_unroll]] do {
    tile = sort_tile(tile, LOOKS_BACK && --tiles_left != 0);
  } while (LOOKS_BACK && tile < tiles);
}
