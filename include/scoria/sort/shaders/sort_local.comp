#version 460
// Each workgroup sorts up to a tile of keys completely, in shared memory: a small input, a run to be merged, a segment,
// or a window of buckets after the top passes. THREADS and ROWS are powers of two.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define PADDED false
#define STAGED_WORDS (TILE + TILE / 32 + 4)
#include "scoria/sort/shaders/bins.glsl"
#include "scoria/sort/shaders/plan.glsl"
#include "scoria/sort/shaders/rank.glsl"

// The jobs are the runs of the whole input, those of a JobList, or a Plan's windows.
const uint RUNS = 0;
const uint WINDOWS = 2;

layout(push_constant) uniform Arguments {
  Sort sort;
  uint work;
  uint run_or_limit;  // the length of the runs, or the most jobs that the list has room for
  Address list;
  Address jobs;
};

Columns from;
Columns to;
uint begin;

Key smallest;
uint place;
shared uint extremes[4];  // the inverted smallest and the largest: high words, then low words

Key key_at(uint index) { return load_key(from.keys, begin + index); }
Key distance_of(Key key) { return subtract(ordered(sort, key), smallest); }
uint digit_of(Key key) { return digit_at(distance_of(key), place); }

// The number of keys; 0 if this workgroup has none.
uint take_job() {
  uvec2 job;
  from = sort.source;
  if (work == RUNS) {
    const uint count = element_count(sort.count, sort.capacity);
    if (group_index() >= divide_up(count, run_or_limit)) return 0;
    job.x = group_index() * run_or_limit;
    job.y = min(job.x + run_or_limit, count) | merge_rounds(count, run_or_limit) % 2 * TO_SPARE;
  } else {
    if (group_index() >= run_or_limit) return 0;
    job = Words2(jobs).at[group_index()];
    if (work == WINDOWS) from = columns(sort, Plan(list).finish_from);
    if (group_index() >= JobList(list).head.count) return 0;
  }
  begin = job.x;
  to = columns(sort, (job.y & TO_SPARE) != 0 ? SPARE : RESULT);
  return (job.y & ~TO_SPARE) - begin;
}

// The largest x and y of all threads.
uvec2 largest_of_all(uvec2 own, uint at) {
  bool reports = true;
#ifndef NO_SUBGROUPS
  if (trust_subgroups) {
    [[unroll]] for (uint level = 0; level < findMSB(LANES); ++level) {
      own = max(own, subgroupShuffleXor(own, 1u << level));
    }
    reports = lane == 0;
  }
#endif
  if (reports) {
    atomicMax(extremes[at], own.x);
    atomicMax(extremes[at + 1], own.y);
  }
  barrier();
  return uvec2(extremes[at], extremes[at + 1]);
}

// Sets `smallest`, and returns the largest distance from it. For wide keys both may be a little generous.
Key find_range() {
  uvec2 own = uvec2(0);
  EACH_ROW(row) {
    const Key number = ordered(sort, keys[row]);
    own = max(own, KEY_IS_WIDE ? uvec2(~number.y, number.y) : uvec2(~number.x, number.x));
  }
  const uvec2 high = largest_of_all(own, 0);
  if (!KEY_IS_WIDE) {
    smallest = Key(~high.x, 0);
    return Key(high.y - smallest.x, 0);
  }
  uvec2 low = uvec2(~0u);
  if (high.y - ~high.x < 64) {
    own = uvec2(0);
    EACH_ROW(row) {
      const Key number = ordered(sort, keys[row]);
      own = max(own, mix(uvec2(0), uvec2(~number.x, number.x), equal(uvec2(~number.y, number.y), high)));
    }
    low = largest_of_all(own, 2);
  }
  smallest = ~Key(low.x, high.x);
  return subtract(Key(low.y, high.y), smallest);
}

// Brings the keys to their slots, a word at a time. Needs `staged` free, and a barrier frees it again.
void permute_keys() {
  EACH_KEY(row) staged[slots[row]] = keys[row].x;
  barrier();
  EACH_ROW(row) keys[row].x = staged[index_of(row)];
  if (!KEY_IS_WIDE) return;
  barrier();
  EACH_KEY(row) staged[slots[row]] = keys[row].y;
  barrier();
  EACH_ROW(row) keys[row].y = staged[index_of(row)];
}

void permute_values() {
  EACH_KEY(row) staged[slots[row]] = values[row];
  barrier();
  EACH_ROW(row) values[row] = staged[index_of(row)];
}

// For any keys: a stable pass for each digit of the range, with `values` following each key's first index.
void place_by_digits(Key range) {
  const uint places = uint(KEY_IS_WIDE && range.y != 0 ? 40 + findMSB(range.y) : 8 + findMSB(range.x)) / 8;
  EACH_ROW(row) values[row] = index_of(row);
  [[dont_unroll]] for (place = 0; place < places; ++place) {
    rank_keys(NO_DIGIT);
    start_counters();
    ranks_to_slots();
    if (RANK_BY_ATOMICS) verify_slots();
    if (RANK_BY_ATOMICS && misranked) rank_by_comparing();
    permute_keys();
    if (VALUE_WORDS == 0) continue;
    barrier();
    permute_values();
  }
  barrier();
  if (VALUE_WORDS == 0) {
    EACH_ROW(row) slots[row] = index_of(row);
    return;
  }
  EACH_KEY(row) staged[values[row]] = index_of(row);
  barrier();
  EACH_ROW(row) slots[row] = staged[index_of(row)];
  load_keys(from.keys, begin);
  barrier();
}

// In place too: every thread has read before a barrier that comes before any write.
void write_tile() {
  if (VALUE_WORDS > 0) load_values(from.values, begin, 0);
  permute_keys();
  const Address my_keys = key_address(to.keys, begin + first_index);
  EACH_KEY(row) store_near(my_keys, row * LANES, keys[row]);
  Words my_values = Words(value_address(to.values, begin + first_index));
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    if (word > 0) load_values(from.values, begin, word);
    barrier();
    permute_values();
    EACH_KEY(row) my_values.at[row * LANES * VALUE_WORDS + word] = values[row];
  }
}

void main() {
  begin_workgroup();
  one = opaque_one(sort);
  const uint size = take_job();
  if (size == 0) return;
  begin_tile(size, divide_up(size, THREADS));
  load_keys(from.keys, begin);
  clear_bins();
  if (thread < 4) extremes[thread] = 0;
  if (thread == 0) bin_overflowed = false;
  barrier();
  const Key range = find_range();
  if (range == Key(0) || !place_by_bins(range)) place_by_digits(range);
  write_tile();
}
