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

// Two warps share each word: for each warp and digit, 16 bits.
const uint COUNTER_ROWS = (WARPS + 1) / 2;
shared uint counters[(COUNTER_ROWS < 2 ? 2 : COUNTER_ROWS) * DIGITS];
shared bool misranked;

// The digits are dealt out to the threads, in order.
const uint OWN_DIGITS = (DIGITS + THREADS - 1) / THREADS;
#define EACH_OWN_DIGIT(k) [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) if (THREADS <= DIGITS || thread < DIGITS)
uint own_digit(uint k) { return thread * OWN_DIGITS + k; }
uint digit_counts[OWN_DIGITS];
uint digit_starts[OWN_DIGITS];

uint digit_of(Key key);

uint own_half(uint word) { return word >> (warp % 2 * 16) & 0xFFFFu; }
uint counter(uint digit) { return own_half(counters[warp / 2 * DIGITS + digit]); }
uint add_to_counter(uint digit, uint amount) {
  return own_half(atomicAdd(counters[warp / 2 * DIGITS + digit], amount << (warp % 2 * 16)));
}

// A barrier must follow.
void clear_counters() {
  EACH_OWN_DIGIT(k) {
    [[unroll]] for (uint pair = 0; pair < COUNTER_ROWS; ++pair) counters[pair * DIGITS + own_digit(k)] = 0;
  }
  if (thread == 0) misranked = false;
}

// Needs no subgroups. Each slot becomes its counter's value plus the key's rank. Overwrites `staged`.
void rank_by_comparing() {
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
      add_to_counter(digit, 1);
    }
    barrier();
  }
  clear_slots();
  EACH_KEY(row) add_to_slot(row, staged[index_of(row)]);
  barrier();
}

#ifndef NO_SUBGROUPS

void rank_by_ballots() {
  EACH_ROW(row) {
    const uint digit = digit_of(keys[row]);
    uvec4 peers = subgroupBallot(holds(row));
    [[unroll]] for (uint bit = 1; bit < DIGITS; bit *= 2) {
      const bool set = (digit & bit) != 0;
      peers &= subgroupBallot(set) ^ uvec4(set ? 0u : ~0u);
    }
    const uint earlier = subgroupBallotExclusiveBitCount(peers);
    uint before = 0;
    if (holds(row) && earlier == 0) before = add_to_counter(digit, subgroupBallotBitCount(peers));
    before = subgroupShuffle(before, holds(row) ? subgroupBallotFindLSB(peers) : lane);
    if (holds(row)) add_to_slot(row, before + earlier);
    subgroupBarrier();
  }
}

uint take_rank(uint digit) {
  if (!FAULT_LANE_ORDER) return add_to_counter(digit, 1);
  uint rank;
  [[unroll]] for (uint turn = 0; turn < 2; ++turn) {
    if (lane % 2 != turn) rank = add_to_counter(digit, 1);
    subgroupBarrier();
  }
  return rank;
}

void rank_by_atomics() {
  // Lanes that share a digit queue for its counter. The first row shows whether one digit is common enough to be
  // counted by ballot instead.
  uint sighting = 0;
  if (holds(0)) {
    const uint digit = digit_of(keys[0]);
    add_to_slot(0, take_rank(digit));
    sighting = slot_of(0) * DIGITS + digit;
  }
  sighting = subgroupMax(sighting);
  if (sighting / DIGITS < max(LANES / 8, 1u) || (EXPERIMENT & 4) != 0) {
    EACH_KEY(row) if (row > 0) add_to_slot(row, take_rank(digit_of(keys[row])));
    return;
  }
  const uint frequent = sighting % DIGITS;
  uint seen = sighting / DIGITS + 1;
  EACH_ROW(row) if (row > 0) {
    const uint digit = digit_of(keys[row]);
    const uvec4 peers = subgroupBallot(holds(row) && digit == frequent);
    uint rank = seen + subgroupBallotExclusiveBitCount(peers);
    seen += subgroupBallotBitCount(peers);
    if (holds(row) && digit != frequent) rank = take_rank(digit);
    add_to_slot(row, rank);
  }
  if (lane == 0) add_to_counter(frequent, seen - (sighting / DIGITS + 1));
}

#endif

// From cleared counters: leaves the ranks in the slots, and fills `digit_counts`.
void rank_keys() {
  clear_slots();
  if (!trust_subgroups) rank_by_comparing();
#ifndef NO_SUBGROUPS
  if (trust_subgroups && RANK_BY_ATOMICS) rank_by_atomics();
  if (trust_subgroups && !RANK_BY_ATOMICS) rank_by_ballots();
#endif
  barrier();
  [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) digit_counts[k] = 0;
  EACH_OWN_DIGIT(k) {
    uint halves = 0;
    [[unroll]] for (uint pair = 0; pair < COUNTER_ROWS; ++pair) halves += counters[pair * DIGITS + own_digit(k)];
    digit_counts[k] = (halves & 0xFFFFu) + (halves >> 16);
  }
}

// Each counter becomes the slot of its first key.
void start_counters() {
  uint own = 0;
  [[unroll]] for (uint k = 0; k < OWN_DIGITS; ++k) own += digit_counts[k];
  uint start = sum_of_earlier_threads(own);
  EACH_OWN_DIGIT(k) {
    digit_starts[k] = start;
    [[unroll]] for (uint pair = 0; pair < COUNTER_ROWS; ++pair) {
      const uint halves = counters[pair * DIGITS + own_digit(k)];
      counters[pair * DIGITS + own_digit(k)] = start * 0x10001u + (halves << 16);
      start += (halves & 0xFFFFu) + (halves >> 16);
    }
  }
  barrier();
}

// A key's digit and index. In a stable order these rise from slot to slot.
uint witness(uint digit, uint row) { return digit * 0x10000u + index_of(row); }

bool witnesses_rise() {
  const uint stride = rows | 1u;  // odd, so that the lanes read from different banks
  const uint first = thread * stride;
  const int room = int(tile_size - first);
  bool rising = true;
  uint previous = room > 0 ? staged[first] : 0u;
  [[unroll]] for (uint step = 1; step <= (ROWS | 1u); ++step) {
    if (step <= stride && int(step) < room) {
      const uint next = staged[first + step];
      rising = rising && previous < next;
      previous = next;
    }
  }
  return rising;
}

// Turns the ranks into slots and fills `digit_starts`. Afterwards `staged` and `counters` are free.
void place_keys() {
  start_counters();
  EACH_KEY(row) {
    const uint digit = digit_of(keys[row]);
    add_to_slot(row, counter(digit));
    if (RANK_BY_ATOMICS && (EXPERIMENT & 1) == 0) staged[slot_of(row)] = witness(digit, row);
  }
  barrier();
  if (!RANK_BY_ATOMICS || (EXPERIMENT & 1) != 0) return;
  if (!witnesses_rise()) misranked = true;
  barrier();
  if (misranked) rank_by_comparing();
}

#endif
