// Finds each key's slot in the tile's order by bucket. `slots` has the bucket in its high half throughout.
//
// A key's slot is the number of keys in lower buckets, plus those of its bucket in earlier warps, plus those before it
// in its own warp. The last is its rank, and there are three ways to find it. The counters lie in `staged`.
#ifndef SCORIA_SORT_RANK_GLSL
#define SCORIA_SORT_RANK_GLSL

#include "scoria/detail/sort/shaders/tile.glsl"

// Keys whose order matters are ranked by atomics too. Each tile is then verified, and ranked again if it fails.
layout(constant_id = trusts_atomics_id) const bool TRUSTS_ATOMICS = false;
// For tests of the verification: atomics serve the odd lanes first.
layout(constant_id = fault_lane_order_id) const bool FAULT_LANE_ORDER = false;

// A counter for each warp and bucket. Where shared memory is short, two warps have half a word each.
const uint SHARERS = WARPS * BUCKETS <= STAGED_WORDS ? 1 : 2;
const uint COUNTER_ROWS = (WARPS + SHARERS - 1) / SHARERS;

// The buckets are dealt out to the threads, in order.
const uint OWN_BUCKETS = (BUCKETS + THREADS - 1) / THREADS;
#define EACH_OWN_BUCKET(k) [[unroll]] for (uint k = 0; k < OWN_BUCKETS; ++k) if (THREADS <= BUCKETS || thread < BUCKETS)
uint own_bucket(uint k) { return thread * OWN_BUCKETS + k; }
uint bucket_counts[OWN_BUCKETS];
uint bucket_ends[OWN_BUCKETS];
uint bucket_start(uint k) { return bucket_ends[k] - bucket_counts[k]; }

uint one;  // from opaque_zero

uint bucket_in(uint slot) { return slot >> 16; }
uint counter_word(uint bucket) { return warp / SHARERS * BUCKETS + bucket; }
uint own_half(uint word) { return SHARERS == 1 ? word : word >> (warp % 2 * 16) & 0xFFFFu; }
uint both_halves(uint word) { return SHARERS == 1 ? word : (word & 0xFFFFu) + (word >> 16); }
uint counter(uint bucket) { return own_half(staged[counter_word(bucket)]); }
uint raise(uint bucket, uint amount) {
  return own_half(atomicAdd(staged[counter_word(bucket)], amount << (warp % SHARERS * 16)));
}

// Between barriers.
void clear_counters() { EACH_SHARE(word, COUNTER_ROWS * BUCKETS) staged[word] = 0; }

// Needs no subgroups. The rows rotate, so that the loop need not be unrolled.
void rank_by_comparing() {
  [[dont_unroll]] for (uint round = 0; round < ROWS; ++round) {
    uint slot = slots[0];
    const uint bucket = bucket_in(slot);
    thread_sums[thread] = bucket;
    barrier();
    slot += counter(bucket);
    [[dont_unroll]] for (uint other = thread - lane; other < thread; ++other) {
      slot += uint(thread_sums[other] == bucket);
    }
    barrier();
    raise(bucket, 1);
    [[unroll]] for (uint row = 1; row < ROWS; ++row) slots[row - 1] = slots[row];
    slots[ROWS - 1] = slot;
  }
}

#ifndef NO_SUBGROUPS

// Lavapipe 26 takes a subgroup's barrier for the workgroup's, so warps that rank in different ways would fall out of
// step. Its lanes never do.
layout(constant_id = lanes_in_step_id) const bool LANES_IN_STEP = false;

void warp_barrier() {
  if (LANES_IN_STEP) {
    subgroupMemoryBarrierShared();
  } else {
    subgroupBarrier();
  }
}

// Drivers do not notice that most of a ballot is zero.
uint lanes_in(uvec4 ballot) { return LANES <= 32 ? bitCount(ballot.x) : subgroupBallotBitCount(ballot); }

// NVIDIA's compiler reads gl_SubgroupLtMask anew for each use, which is slow.
uvec4 earlier_lanes() { return LANES <= 32 ? uvec4((1u << lane) - 1) : gl_SubgroupLtMask; }
uvec4 later_lanes() { return LANES <= 32 ? uvec4(~1u << lane) : gl_SubgroupGtMask; }

// NVIDIA's compiler may refuse to unroll a loop that holds a ballot, and then keeps every array of rows in memory.
#define FOUR_TIMES(step, first) step(first); step(first + 1); step(first + 2); step(first + 3)
#define SIXTEEN_TIMES(step, first)                                            \
  if (first < ROWS) { FOUR_TIMES(step, first); FOUR_TIMES(step, first + 4); } \
  if (first + 8 < ROWS) { FOUR_TIMES(step, first + 8); FOUR_TIMES(step, first + 12); }

// The bits of a bucket are taken in groups. For each group, lane n works out which lanes have the number n there.
const uint GROUP_BITS = LANES >= 16 ? 4 : LANES >= 4 ? 2 : 1;
uvec4 peers;
uvec4 with_own_number;
uint own_slot;

void keep_peers_in(const uint bit) {
  if (bit % GROUP_BITS == 0) with_own_number = uvec4(LANES < 32 ? (1u << LANES % 32) - 1 : ~0u);
  with_own_number &= subgroupBallot((own_slot & 0x10000u << bit) != 0) ^ (lane >> bit % GROUP_BITS & 1u) - 1;
  if (bit % GROUP_BITS != GROUP_BITS - 1) return;
  const uint number = bucket_in(own_slot) >> bit / GROUP_BITS * GROUP_BITS & LANES - 1;
  peers.x &= subgroupShuffle(with_own_number.x, number);
  if (LANES > 32) peers.yzw &= subgroupShuffle(with_own_number.yzw, number);
}

// All lanes read their counter, and the last of each bucket raises it.
void rank_row_by_ballots(const uint row) {
  if (row >= ROWS) return;
  own_slot = slots[row];
  peers = uvec4(~0u);
  FOUR_TIMES(keep_peers_in, 0);
  FOUR_TIMES(keep_peers_in, 4);
  const uint earlier = lanes_in(peers & earlier_lanes());
  const uint rank = counter(bucket_in(own_slot)) + earlier;
  const uvec4 later = peers & later_lanes();
  warp_barrier();
  if (LANES <= 32 ? later.x == 0 : lanes_in(later) == 0) {
    if (SHARERS == 1) staged[counter_word(bucket_in(own_slot))] = rank + 1;
    if (SHARERS != 1) raise(bucket_in(own_slot), earlier + 1);
  }
  warp_barrier();
  slots[row] = own_slot | rank;
}

void rank_by_ballots() {
  SIXTEEN_TIMES(rank_row_by_ballots, 0)
  SIXTEEN_TIMES(rank_row_by_ballots, 16)
  SIXTEEN_TIMES(rank_row_by_ballots, 32)
}

// The fastest, but in order only if the lanes are served in order, which Vulkan does not promise.
void rank_by_atomics() {
  EACH_ROW(row) {
    [[unroll]] for (uint turn = 0; turn < (FAULT_LANE_ORDER ? 2 : 1); ++turn) {
      if (!FAULT_LANE_ORDER || lane % 2 != turn) slots[row] += raise(bucket_in(slots[row]), one);
      if (FAULT_LANE_ORDER) warp_barrier();
    }
  }
}

uint frequent_bucket;
uint frequent_count;

// The lanes of the frequent bucket add nothing to some other counter: a branch would make each row wait for the one
// before.
void rank_row_around(const uint row) {
  if (row >= ROWS) return;
  const bool is_frequent = bucket_in(slots[row]) == frequent_bucket;
  const uvec4 peers = subgroupBallot(is_frequent);
  const uint rank = raise(is_frequent ? lane : bucket_in(slots[row]), uint(!is_frequent));
  slots[row] += mix(rank, frequent_count + lanes_in(peers & earlier_lanes()), is_frequent);
  frequent_count += lanes_in(peers);
}

// By atomics, but for one bucket that is counted by ballots, since its lanes would queue for its counter. That is
// `frequent`, unless it is BUCKETS; then the one that fills most of this warp's part, if any does.
void rank_around(uint frequent) {
  if (!trust_subgroups) {
    rank_by_comparing();
    return;
  }
  const uint middle = subgroupBroadcastFirst(slots[ROWS / 2]);
  const bool in_run = lanes_in(subgroupBallot(slots[ROWS / 3] == middle || slots[ROWS * 2 / 3] == middle)) > LANES / 2;
  frequent_bucket = in_run ? bucket_in(middle) : frequent;
  if (FAULT_LANE_ORDER || lanes_in(subgroupBallot(frequent_bucket != BUCKETS)) == 0) {
    rank_by_atomics();
    return;
  }
  frequent_count = 0;
  SIXTEEN_TIMES(rank_row_around, 0)
  SIXTEEN_TIMES(rank_row_around, 16)
  SIXTEEN_TIMES(rank_row_around, 32)
  if (lane == 0) raise(frequent_bucket, frequent_count);
}

// Spares a barrier where a warp has counters to itself.
void clear_own_counters() {
  if (SHARERS == 1 && trust_subgroups) {
    [[unroll]] for (uint k = 0; k < BUCKETS / LANES; ++k) staged[counter_word(k * LANES + lane)] = 0;
    warp_barrier();
  } else {
    clear_counters();
    barrier();
  }
}

// Lanes that share a bucket queue for its counter.
bool warp_is_crowded() {
  const uint slot = slots[ROWS / 2];
  return lanes_in(subgroupBallot(slot == subgroupShuffleXor(slot, 1))) > LANES / 2;
}

#endif

// Adds its rank to each slot. A warp ranks by atomics unless one of its lanes wants them `in_order`.
void rank_keys(bool in_order) {
#ifndef NO_SUBGROUPS
  if (trust_subgroups) {
    const bool crowded = warp_is_crowded();
    if (lanes_in(subgroupBallot(in_order || crowded)) != 0) {
      rank_by_ballots();
    } else {
      rank_by_atomics();
    }
    return;
  }
#endif
  rank_by_comparing();
}

uint own_counters[OWN_BUCKETS][COUNTER_ROWS];

// Fills `bucket_counts`. Starts with a barrier.
void count_buckets() {
  barrier();
  EACH_OWN_BUCKET(k) {
    uint sum = 0;
    [[unroll]] for (uint i = 0; i < COUNTER_ROWS; ++i) sum += own_counters[k][i] = staged[i * BUCKETS + own_bucket(k)];
    bucket_counts[k] = both_halves(sum);
  }
}

// Each counter becomes the slot of its first key. Fills `bucket_ends`, and ends with a barrier.
void start_counters() {
  uint own = 0;
  EACH_OWN_BUCKET(k) own += bucket_counts[k];
  uint start = sum_of_earlier_threads(own);
  EACH_OWN_BUCKET(k) {
    [[unroll]] for (uint i = 0; i < COUNTER_ROWS; ++i) {
      staged[i * BUCKETS + own_bucket(k)] = SHARERS == 1 ? start : start * 0x10001u + (own_counters[k][i] << 16);
      start += both_halves(own_counters[k][i]);
    }
    bucket_ends[k] = start;
  }
  barrier();
}

void add_counters() { EACH_ROW(row) slots[row] += counter(bucket_in(slots[row])); }

void ranks_to_slots() {
  count_buckets();
  start_counters();
  add_counters();
}

shared bool misranked;  // false at the start of a tile

// Whether the slots are those of a stable order, in which bucket and index rise from each to the next. Overwrites
// `staged`, between barriers.
bool slots_are_stable() {
  barrier();
  EACH_ROW(row) staged[skewed(slots[row] & 0xFFFFu)] = (slots[row] & 0xFFFF0000u) | index_of(row);
  if (thread == 0) staged[skewed(TILE)] = ~0u;
  barrier();
  bool rising = true;
  const uint first = thread * ROWS;
  uint previous = staged[skewed(first)];
  [[unroll]] for (uint k = 1; k <= ROWS; ++k) {
    const uint next = staged[32 % ROWS == 0 && k < ROWS ? skewed(first) + k : skewed(first + k)];
    rising = rising && previous < next;
    previous = next;
  }
  if (!rising) misranked = true;
  barrier();
  return !misranked;
}

#endif
