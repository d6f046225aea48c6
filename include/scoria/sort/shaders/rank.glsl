// Finds each key's slot in the tile's stable order by one digit. The includer defines `uint digit_of(Key key)`.
//
// A key's slot is the number of keys with a smaller digit, plus those with its digit in earlier warps, plus those
// before it in its own warp. The last is its rank, and there are three ways to find it.
#ifndef SCORIA_SORT_RANK_GLSL
#define SCORIA_SORT_RANK_GLSL

#include "scoria/sort/shaders/tile.glsl"

// By one atomic addition for each key. This is the fastest, and is stable only if the lanes are served in order, which
// Vulkan does not promise: every tile is verified, and ranked again by comparing if it fails. Otherwise by ballots.
layout(constant_id = 7) const bool RANK_BY_ATOMICS = false;
// For tests of that verification: the odd lanes go first.
layout(constant_id = 8) const bool FAULT_LANE_ORDER = false;

// A counter for each warp and digit. Where shared memory is short, two warps have half a word each.
layout(constant_id = 18) const uint SHARERS = 2;
const uint COUNTER_ROWS = (WARPS + SHARERS - 1) / SHARERS;
const uint DECOYS = COUNTER_ROWS * DIGITS;  // a word for each lane to add to in vain
shared uint counters[DECOYS + LANES < THREADS ? THREADS : DECOYS + LANES];  // bins.glsl needs one for each thread
shared bool misranked;

// The digits are dealt out to the threads, in order.
const uint OWN_DIGITS = (DIGITS + THREADS - 1) / THREADS;
#define EACH_OWN_DIGIT(k) [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) if (THREADS <= DIGITS || thread < DIGITS)
uint own_digit(uint k) { return thread * OWN_DIGITS + k; }
uint digit_counts[OWN_DIGITS];
uint digit_starts[OWN_DIGITS];
uint own_counters[OWN_DIGITS][COUNTER_ROWS];

uint digit_of(Key key);

uint counter_word(uint digit) { return warp / SHARERS * DIGITS + digit; }
uint own_half(uint word) { return SHARERS == 1 ? word : word >> (warp % 2 * 16) & 0xFFFFu; }
uint both_halves(uint word) { return SHARERS == 1 ? word : (word & 0xFFFFu) + (word >> 16); }
uint counter(uint digit) { return own_half(counters[counter_word(digit)]); }
uint raise(uint word, uint amount) { return atomicAdd(counters[word], amount << (warp % SHARERS * 16)); }

// Once no thread reads them any more.
void clear_counters() {
  const uint team = WARPS == 1 ? LANES : SHARERS * LANES;
  [[unroll]] for (uint k = 0; k < (DIGITS + team - 1) / team; ++k) {
    counters[counter_word((k * team + thread % team) % DIGITS)] = 0;
  }
#ifndef NO_SUBGROUPS
  if (SHARERS == 1 && trust_subgroups) {
    subgroupBarrier();
    return;
  }
#endif
  barrier();
}

// Needs no subgroups. Each slot becomes its counter's value plus the key's rank. Overwrites `staged`.
void rank_by_comparing() {
  barrier();
  EACH_KEY(row) staged[index_of(row)] = digit_of(keys[row]);
  barrier();
  [[dont_unroll]] for (uint row = 0; row < rows; ++row) {
    const uint index = index_of(row);
    uint digit = 0;
    uint slot = 0;
    if (holds(row)) {
      digit = staged[index];
      slot = counter(digit);
      [[dont_unroll]] for (uint other = index - lane; other < index; ++other) slot += uint(staged[other] == digit);
    }
    barrier();
    if (holds(row)) {
      staged[index] = slot;
      raise(counter_word(digit), 1);
    }
    barrier();
  }
  EACH_ROW(row) slots[row] = staged[index_of(row)];
  barrier();
}

#ifndef NO_SUBGROUPS

// Drivers do not notice that most of a ballot is zero.
uint lanes_in(uvec4 ballot) { return LANES <= 32 ? bitCount(ballot.x) : subgroupBallotBitCount(ballot); }
uint earlier_lanes_in(uvec4 ballot) { return lanes_in(ballot & gl_SubgroupLtMask); }

// NVIDIA's compiler may refuse to unroll a loop that holds a ballot, and then keeps every array of rows in memory.
#define FOUR_TIMES(step, first) step(first); step(first + 1); step(first + 2); step(first + 3)
#define SIXTEEN_TIMES(step, first) \
  FOUR_TIMES(step, first); FOUR_TIMES(step, first + 4); FOUR_TIMES(step, first + 8); FOUR_TIMES(step, first + 12)
#define FOR_48_ROWS(step) SIXTEEN_TIMES(step, 0); SIXTEEN_TIMES(step, 16); SIXTEEN_TIMES(step, 32)

void rank_by_ballots() {
  EACH_ROW(row) {
    const uint digit = digit_of(keys[row]);
    uvec4 peers = subgroupBallot(holds(row));
    [[unroll]] for (uint bit = 0; bit < 8; ++bit) {
      const bool set = (digit >> bit & 1u) != 0;
      peers &= subgroupBallot(set) ^ uvec4(set ? 0u : ~0u);
    }
    const uint earlier = earlier_lanes_in(peers);
    uint before = 0;
    if (holds(row) && earlier == 0) before = own_half(raise(counter_word(digit), lanes_in(peers)));
    slots[row] = subgroupShuffle(before, holds(row) ? subgroupBallotFindLSB(peers) : lane) + earlier;
    subgroupBarrier();
  }
}

// A lane that does not count adds to a decoy: a branch would make each row wait for the one before.
uint take_rank(uint digit, bool counts) {
  const uint word = counts ? counter_word(digit) : DECOYS + lane;
  if (!FAULT_LANE_ORDER) return own_half(raise(word, one));
  uint rank;
  [[unroll]] for (uint turn = 0; turn < 2; ++turn) {
    if (lane % 2 != turn) rank = own_half(raise(word, one));
    subgroupBarrier();
  }
  return rank;
}

void rank_by_atomics() { EACH_ROW(row) slots[row] = take_rank(digit_of(keys[row]), holds(row)); }

uint frequent_digit;
uint frequent_count;

// Lanes that share a digit queue for its counter, so a very frequent one is counted by ballot. For padded tiles.
void rank_row_around(const uint row) {
  if (row >= ROWS) return;
  const uint digit = digit_of(keys[row]);
  const uvec4 peers = subgroupBallot(digit == frequent_digit);
  slots[row] =
      mix(take_rank(digit, digit != frequent_digit), frequent_count + earlier_lanes_in(peers), digit == frequent_digit);
  frequent_count += lanes_in(peers);
}

void rank_around(uint frequent) {
  frequent_digit = frequent;
  frequent_count = 0;
  FOR_48_ROWS(rank_row_around);
  if (lane == 0) raise(counter_word(frequent), frequent_count);
}

#endif

// Earlier passes bring equal keys together. If this warp's part is mostly one such run, its digit; else NO_DIGIT.
uint digit_of_run() {
#ifndef NO_SUBGROUPS
  if (RANK_BY_ATOMICS && trust_subgroups) {
    const uint digit = subgroupBroadcastFirst(digit_of(keys[ROWS / 2]));
    const bool in_run = digit_of(keys[ROWS / 3]) == digit || digit_of(keys[ROWS * 2 / 3]) == digit;
    if (lanes_in(subgroupBallot(in_run)) > LANES / 2) return digit;
  }
#endif
  return NO_DIGIT;
}

// Leaves the ranks in the slots, and fills `digit_counts`.
void rank_keys(uint frequent) {
  clear_counters();
  if (!trust_subgroups) rank_by_comparing();
#ifndef NO_SUBGROUPS
  else if (!RANK_BY_ATOMICS) rank_by_ballots();
  else if (!PADDED || frequent == NO_DIGIT) rank_by_atomics();
  else rank_around(frequent);
#endif
  barrier();
  [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) digit_counts[k] = 0;
  EACH_OWN_DIGIT(k) {
    uint sum = 0;
    [[unroll]] for (uint i = 0; i < COUNTER_ROWS; ++i) {
      own_counters[k][i] = counters[i * DIGITS + own_digit(k)];
      sum += own_counters[k][i];
    }
    digit_counts[k] = both_halves(sum);
  }
}

// Each counter becomes the slot of its first key. Fills `digit_starts`.
void start_counters() {
  uint own = 0;
  [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) own += digit_counts[k];
  uint start = sum_of_earlier_threads(own);
  if (thread == 0) misranked = false;
  EACH_OWN_DIGIT(k) {
    digit_starts[k] = start;
    [[unroll]] for (uint i = 0; i < COUNTER_ROWS; ++i) {
      counters[i * DIGITS + own_digit(k)] = SHARERS == 1 ? start : start * 0x10001u + (own_counters[k][i] << 16);
      start += both_halves(own_counters[k][i]);
    }
  }
  barrier();
}

void ranks_to_slots() { EACH_ROW(row) slots[row] += counter(digit_of(keys[row])); }

// A key's digit and index. In a stable order these rise from slot to slot.
uint witness(uint row) { return digit_of(keys[row]) * 0x10000u + index_of(row); }

// To check an order, each thread reads a run of slots. Its length is odd, so that the lanes read from different banks,
// and a read past the end repeats the last slot.
const uint CHECKED = ROWS | 1u;
uint checked_slot(uint step) {
  return PADDED ? min(thread * CHECKED, TILE - 1 - CHECKED) + step : min(thread * (rows | 1u) + step, tile_size - 1);
}

// Sets `misranked` unless the slots are those of a stable order. Overwrites `staged`, and ends with a barrier.
void verify_slots() {
  EACH_KEY(row) staged[slots[row]] = witness(row);
  barrier();
  uint previous = staged[checked_slot(0)];
  bool rising = true;
  [[unroll]] for (uint step = 1; step <= CHECKED; ++step) {
    const uint next = staged[checked_slot(step)];
    rising = rising && previous <= next;
    previous = next;
  }
  if (!rising) misranked = true;
  barrier();
}

#endif
