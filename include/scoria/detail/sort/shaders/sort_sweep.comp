#version 460
// One stable sweep over short keys: a workgroup orders a tile by one digit and moves each run to where it belongs. It
// then goes on with another tile, which it has loaded meanwhile.
//
// The sweeps take the places in which keys differ, lowest first. If the tally promises small buckets, the first two
// take only the top places and a finish follows. The others then stand by, since it cannot rule out a large one.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#define WARP_STRIPED
#define RANKS_BY_COMPARING
#include "scoria/detail/sort/shaders/look_back.glsl"

// Otherwise the device starts its workgroups in order, and all of them at once.
layout(constant_id = needs_tickets_id) const bool NEEDS_TICKETS = true;

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  uint sweep;
  uint finish_tile;  // 0: there is no finish
};

uint count;
uint tiles;
Columns from;
Columns to;

// This sweep's part

const uint IDLE = 4;
const uint COPY = 5;  // It brings the keys home to the result.
uint place;
uint sorted_bits;  // those in whose order the sweep leaves the keys
bool is_first;     // of its run
bool is_last;

// Floats among which is no -0 and no NaN are signed integers from the first sweep to the last.
bool has_special;

void choose_place(uint places, bool finishes, bool overflowed) {
  const bool stands_by = finishes && sweep >= 2;
  const uint nth = stands_by ? sweep - 2 : sweep;
  if (finishes && !stands_by) places = 12;
  const uint sorts = bitCount(places);
  const uint moves = sorts + (stands_by || sort.source.keys == sort.result.keys ? sorts % 2 : uint(sorts == 0));
  from = columns(sort, sweep == 0 ? SOURCE : (moves - nth) % 2 == 0 ? RESULT : SPARE);
  to = columns(sort, (moves - nth) % 2 == 1 ? RESULT : SPARE);
  is_first = nth == 0;
  is_last = nth + 1 == sorts;
  sorted_bits = ~0u << 8 * findLSB(places | 8u);
  [[unroll]] for (uint skipped = 0; skipped < PLACES; ++skipped) places &= places - uint(skipped < nth);
  place = nth >= moves || (stands_by && !overflowed) ? IDLE : nth == sorts ? COPY : findLSB(places);
  sorted_bits &= ~0u >> 24 - 8 * (place % 4);
}

uint digit_shift;
uint digit_flip;
uint digit_mask;

uint digit_of_integer(Key key) { return (key.x >> digit_shift ^ digit_flip) & digit_mask; }
uint digit_in_memory(Key key) {
  return digit_of_integer(KEY_IS_FLOAT && (has_special || is_first) ? float_as_signed(key) : key);
}

// Turns a float into such an integer, or back.
Key mirrored_if(bool wanted, Key key) {
  const uint magnitude = KEY_IS_FLOAT && wanted && !has_special ? MAGNITUDE : 0u;
  return Key(key.x ^ (magnitude & uint(int(sign_on_top(key)) >> 31)), 0);
}

shared uint frequent_digit;  // one that over a third of the keys have

// Sets the above, and where each digit starts in the output.
void begin_sweep() {
  Tally tally = tally_of(plan);
  uint counts[OWN_BUCKETS][4];
  uvec2 top_counts = uvec2(0);
  EACH_OWN_BUCKET(k) {
    [[unroll]] for (uint at = 0; at < 4; ++at) {
      counts[k][at] = at < PLACES ? tally.digits[at * BUCKETS + own_bucket(k)] : 0u;
    }
    top_counts = max(top_counts, uvec2(counts[k][2], counts[k][3]));
  }
  const uint places = tally.varying_places;
  const bool overflowed = tally.overflowed != 0;
  has_special = KEY_IS_FLOAT && tally.special != 0;
  count = element_count(sort.count, sort.capacity);
  tiles = divide_up(count, TILE);
  if (thread < 2) commonest[thread] = 0;
  if (thread == 0) frequent_digit = BUCKETS;
  barrier();
  choose_place(places, finish_tile != 0 && promises_small_buckets(tally, top_counts, count, finish_tile), overflowed);
  if (place >= IDLE) return;

  digit_shift = first_bit(sort) + 8 * place;
  digit_flip = sort.flip.x >> digit_shift;
  digit_mask = sort.mask.x >> digit_shift & 255u;
  uint own = 0;
  EACH_OWN_BUCKET(k) {
    bucket_counts[k] = place == 0 ? counts[k][0] : place == 1 ? counts[k][1] : place == 2 ? counts[k][2] : counts[k][3];
    if (bucket_counts[k] > count / 3) atomicMin(frequent_digit, own_bucket(k));
    own += bucket_counts[k];
  }
  begin_look_back(part_of(plan, plan.tables), sweep, sum_of_earlier_threads(own));
}

// Reading

Key next_keys[ROWS];
shared uint next_tile;

uint take_ticket() { return atomicAdd(tally_of(plan).tickets[sweep], one); }
uint tile_of(uint ticket) { return ticket + 1 < tiles ? ticket : tiles; }

// The last tile goes first, and its workgroup takes no other. A partial tile runs code that no cache holds, which at
// the end of the sweep would keep the whole device waiting.
uint take_first_tile() {
  if (group_index() == 0) return tiles - 1;
  if (!NEEDS_TICKETS && group_count() >= tiles) return tile_of(group_index() - 1);
  if (thread == 0) next_tile = tile_of(take_ticket());
  barrier();
  return next_tile;
}

// Global and shared memory are reached through one queue, so the next tile's keys are requested in three parts, or,
// where registers are short, all with the first. Does not wait for them.
void request_keys(uint tile, const uint part) {
  if (tile + 1 >= tiles) return;
  const Address own = key_address(from.keys, tile * TILE + first_index());
  EACH_ROW(row) {
    if (part == 3 || part == (VALUE_WORDS == 0 ? 3 * row / ROWS : 0)) next_keys[row] = load_near(own, row * LANES);
  }
}

void request_values(uint begin) {
  if (is_null(from.values)) {
    EACH_ROW(row) values[row] = begin + index_of(row);
  } else if (tile_size == TILE) {
    EACH_ROW(row) values[row] = Data(value_address(from.values, begin + first_index())).at[row * LANES];
  } else {
    EACH_ROW(row) values[row] = Data(value_address(from.values, begin)).at[index_or_last(row)];
  }
}

void request_last_keys() {
  tile_size = count - (tiles - 1) * TILE;
  EACH_ROW(row) next_keys[row] = load_near(key_address(from.keys, (tiles - 1) * TILE), index_or_last(row));
}

// Ordering

// Equal keys that carry nothing cannot be told apart, so only their order by the places so far matters.
bool keys_tell_order() { return VALUE_WORDS == 0 && all_bits_count(sort) && !has_special && tile_size == TILE; }

// Rows without a key go last.
void rank_tile() {
  if (has_special) {
    EACH_ROW(row) slots[row] = digit_of_integer(float_as_signed(keys[row])) << 16;
  } else {
    EACH_ROW(row) slots[row] = digit_of_integer(keys[row]) << 16;
  }
  if (tile_size < TILE) EACH_ROW(row) slots[row] = has_key(row) ? slots[row] : (BUCKETS - 1) << 16;
  barrier();
  if (thread == 0) misranked = false;
  clear_own_counters();
  if (TRUSTS_ATOMICS) {
    rank_around(frequent_digit);
  } else {
    rank_keys(!is_first || !keys_tell_order());
  }
}

void stage_keys() { EACH_ROW(row) staged[slots[row] & 0xFFFFu] = keys[row].x; }

// Cheaper than `slots_are_stable`. Each thread reads a run of odd length, so that the lanes use different banks.
void verify_staged_keys() {
  const uint first = min(thread * (ROWS | 1u), TILE - 1 - (ROWS | 1u));
  const uint flip = sort.flip.x | opaque_zero(sort);
  uint previous = (staged[first] ^ flip) & sorted_bits;
  bool rising = true;
  [[unroll]] for (uint step = 1; step <= (ROWS | 1u); ++step) {
    const uint next = (staged[first + step] ^ flip) & sorted_bits;
    rising = rising && previous <= next;
    previous = next;
  }
  if (!rising) misranked = true;
}

// Leaves the keys staged in order, unless `misranked` is set by the next barrier.
void verify_and_stage() {
  if (TRUSTS_ATOMICS && !keys_tell_order()) {
    slots_are_stable();
  } else {
    barrier();
  }
  stage_keys();
  if (!TRUSTS_ATOMICS || !keys_tell_order() || is_first) return;
  barrier();
  verify_staged_keys();
}

void redo_if_misranked() {
  if (!TRUSTS_ATOMICS || !misranked) return;
  EACH_ROW(row) slots[row] &= 0xFFFF0000u;
  clear_counters();
  rank_by_comparing();
  ranks_to_slots();
  barrier();
  stage_keys();
  barrier();
}

// Writing

uint targets[ROWS];

bool has_target(uint row) { return int(row * THREADS) < int(tile_size - thread); }

// From staged keys and their offsets. `is_usual` is a constant, so that only other tiles pay for conditions.
void write_tile(const bool is_usual) {
  EACH_ROW(row) {
    const Key key = Key(staged[thread + row * THREADS], 0);
    const uint digit = digit_of_integer(!is_usual && has_special ? float_as_signed(key) : key);
    targets[row] = offsets[digit] + thread + row * THREADS;
    if (is_usual || has_target(row)) store_key_at(to.keys, targets[row], mirrored_if(is_last, key));
  }
  if (VALUE_WORDS == 0) return;
  barrier();
  EACH_ROW(row) staged[slots[row] & 0xFFFFu] = values[row];
  barrier();
  EACH_ROW(row) {
    const uint value = staged[thread + row * THREADS];
    if (is_usual || has_target(row)) store_word_at(to.values, targets[row], value);
  }
}

// Returns the tile to do next, if this workgroup `goes_on`.
uint sweep_tile(uint tile, bool goes_on) {
  tile_size = min(count - tile * TILE, TILE);
  EACH_ROW(row) keys[row] = mirrored_if(is_first, next_keys[row]);
  uint next = tiles;
  if (goes_on && thread == 0) next = take_ticket();
  forget_indices();
  rank_tile();
  count_buckets();
  publish(tile);
  if (thread == 0) next_tile = tile_of(next);
  start_counters();
  next = next_tile;
  request_keys(next, 0);
  add_counters();
  request_keys(next, 1);
  verify_and_stage();
  if (tile + 1 == tiles) {
    count_from_end();
  } else {
    look_back(from.keys, tile);
  }
  redo_if_misranked();
  if (VALUE_WORDS == 1) request_values(tile * TILE);
  request_keys(next, 2);
  if (tile_size == TILE && !has_special) {
    write_tile(true);
  } else {
    write_tile(false);
  }
  return next;
}

void copy_tiles() {
  const uint at_once = 8;
  const uint tile = at_once * THREADS;
  [[dont_unroll]] for (uint nth = group_index(); nth < divide_up(count, tile); nth += group_count()) {
    const uint first = nth * tile + thread;
    uvec2 copied[at_once];
    [[unroll]] for (uint k = 0; k < at_once; ++k) {
      const uint index = min(first + k * THREADS, count - 1);
      copied[k].x = load_key_at(from.keys, index).x;
      if (VALUE_WORDS == 1) copied[k].y = load_word_at(is_null(from.values) ? to.values : from.values, index);
    }
    [[unroll]] for (uint k = 0; k < at_once; ++k) {
      const uint index = first + k * THREADS;
      if (index < count) store_key_at(to.keys, index, Key(copied[k].x, 0));
      if (index < count && VALUE_WORDS == 1) {
        store_word_at(to.values, index, is_null(from.values) ? index : copied[k].y);
      }
    }
  }
}

void main() {
  begin_workgroup();
  one = 1 + opaque_zero(sort);
  begin_sweep();
  if (place == COPY) copy_tiles();
  if (place >= IDLE) return;
  uint tile = take_first_tile();
  if (tile >= tiles) return;
  if (tile + 1 == tiles) {
    request_last_keys();
  } else {
    request_keys(tile, 3);
  }
  // Tickets are taken a tile ahead, so without a bound some workgroup would end a whole tile after the others. With
  // one, those that start late have much to catch up on, so it is only for a device on which none does.
  const uint share = divide_up(tiles - 1, max(group_count() - 1, 1u));
  uint tiles_left = tile + 1 == tiles ? 1 : NEEDS_TICKETS ? plan.batch : share + share / 16;
  [[dont_unroll]] do {
    tile = sweep_tile(tile, --tiles_left != 0);
  } while (tile < tiles);
}
