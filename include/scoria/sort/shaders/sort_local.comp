#version 460
// Each workgroup sorts up to a tile of keys completely, in shared memory: a small input, a run to be merged, a segment,
// or a window of buckets after the top passes. THREADS and ROWS are powers of two.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define STAGED_WORDS (KEY_IS_WIDE ? 2 * TILE : TILE + TILE / 32)
#include "scoria/sort/shaders/bins.glsl"
#include "scoria/sort/shaders/plan.glsl"
#include "scoria/sort/shaders/rank.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address list;  // Null: the jobs are the runs of the whole input.
  Address jobs;
  uint run_or_limit;  // the length of those runs, or the most jobs that the list has room for
  bool finishes;      // whether `list` is a Plan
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
  if (is_null(list)) {
    const uint count = element_count(sort.count, sort.capacity);
    if (group_index() >= divide_up(count, run_or_limit)) return 0;
    job.x = group_index() * run_or_limit;
    job.y = min(job.x + run_or_limit, count) | merge_rounds(count, run_or_limit) % 2 * TO_SPARE;
  } else {
    if (group_index() >= run_or_limit) return 0;
    job = Words2(jobs).at[group_index()];
    if (finishes) from = columns(sort, Plan(list).finish_from);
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
    own = subgroupMax(own);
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

// Sets `smallest`, and returns the largest distance from it.
Key find_range() {
  Key low = Key(~0u);
  Key high = Key(0);
  EACH_KEY(row) {
    const Key number = ordered(sort, keys[row]);
    if (is_less(number, low)) low = number;
    if (is_less(high, number)) high = number;
  }
  uvec2 high_words = uvec2(~0u, 0);
  uvec2 own = uvec2(~low.x, high.x);
  if (KEY_IS_WIDE) {
    high_words = largest_of_all(uvec2(~low.y, high.y), 0);
    own = uvec2(~low.y == high_words.x ? own.x : 0u, high.y == high_words.y ? own.y : 0u);
  }
  const uvec2 low_words = largest_of_all(own, 2);
  smallest = Key(~low_words.x, ~high_words.x);
  return subtract(Key(low_words.y, high_words.y), smallest);
}

// For any keys: a stable pass for each digit of the range, with `values` following each key's first index.
void place_by_digits(Key range) {
  const uint places = uint(KEY_IS_WIDE && range.y != 0 ? 40 + findMSB(range.y) : 8 + findMSB(range.x)) / 8;
  EACH_ROW(row) values[row] = index_of(row);
  [[dont_unroll]] for (place = 0; place < places; ++place) {
    clear_counters();
    barrier();
    rank_keys();
    place_keys();
    stage_keys();
    barrier();
    EACH_KEY(row) keys[row] = staged_key(index_of(row));
    if (VALUE_WORDS == 0) continue;
    barrier();
    stage_values();
    barrier();
    EACH_KEY(row) values[row] = staged[index_of(row)];
  }
  barrier();
  clear_slots();
  if (VALUE_WORDS == 0) {
    EACH_KEY(row) add_to_slot(row, index_of(row));
    return;
  }
  EACH_KEY(row) staged[values[row]] = index_of(row);
  barrier();
  EACH_KEY(row) add_to_slot(row, staged[index_of(row)]);
  load_keys(from.keys, begin);
  barrier();
}

// In place too: every thread has read before a barrier that comes before any write.
void write_tile() {
  stage_keys();
  if (VALUE_WORDS > 0) load_values(from.values, begin, 0);
  barrier();
  const Address my_keys = key_address(to.keys, begin + thread);
  EACH_OUTPUT(row) store_near(my_keys, row * THREADS, staged_key(output_slot(row)));
  Words my_values = Words(value_address(to.values, begin + thread));
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    if (word > 0) load_values(from.values, begin, word);
    barrier();
    stage_values();
    barrier();
    EACH_OUTPUT(row) my_values.at[row * THREADS * VALUE_WORDS + word] = staged[output_slot(row)];
  }
}

void main() {
  begin_workgroup();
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
