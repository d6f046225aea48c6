#version 460
// Each workgroup sorts up to a tile of keys completely, in shared memory: a small input, a run to be merged, a segment,
// or a window of buckets after the top passes. THREADS and ROWS are powers of two.
// variant narrow: -DNARROW_STORES
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#define PADDED false
#define STAGED_WORDS (TILE + TILE / 32 + 17)
#include "scoria/sort/shaders/bins.glsl"
#include "scoria/sort/shaders/plan.glsl"

// The jobs are the runs of the whole input, those of a JobList, or the windows in one of a Plan's three lists.
const uint RUNS = 0;
const uint LIST = 1;
const uint WINDOWS = 2;
const uint CROWDED = 3;
const uint OVERSIZE = 4;

// For WINDOWS. Without radix passes the kernel needs fewer registers, so more workgroups run at once. It lists the
// windows that it cannot sort.
layout(constant_id = 17) const bool IS_FINISH = false;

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

bool works_on(uint kind) { return IS_FINISH ? kind == WINDOWS : kind == work; }
JobList plan_list(uint kind) { return JobList(advance(list, kind - WINDOWS, JOBS_BYTES)); }

// A Plan's jobs are the boundaries of its windows, then a word for each window. Those hold the indices of the crowded
// windows from the front, and of the oversize ones from the back.
uint listed_word(uint kind, uint index) {
  return kind == CROWDED ? run_or_limit + 1 + index : 2 * run_or_limit - index;
}

// The number of keys; 0 if this workgroup has none.
uint take_job() {
  uvec2 job;
  from = sort.source;
  if (works_on(RUNS)) {
    const uint count = element_count(sort.count, sort.capacity);
    if (group_index() >= divide_up(count, run_or_limit)) return 0;
    job.x = group_index() * run_or_limit;
    job.y = min(job.x + run_or_limit, count) | merge_rounds(count, run_or_limit) % 2 * TO_SPARE;
  } else if (group_index() >= run_or_limit) {
    return 0;
  } else if (works_on(LIST)) {
    job = Words2(jobs).at[group_index()];
    if (group_index() >= JobList(list).head.count) return 0;
  } else {
    // Past the end of a list the word is anything. Some drivers make these loads for other work too.
    const bool is_listed = works_on(CROWDED) || works_on(OVERSIZE);
    const uint listed = min(Words(jobs).at[is_listed ? listed_word(work, group_index()) : 0], run_or_limit - 1);
    const uint window = IS_FINISH ? group_index() : is_listed ? listed : 0;
    job = uvec2(Words(jobs).at[window], Words(jobs).at[window + 1]);
    from = columns(sort, Plan(list).finish_from);
    if (group_index() >= plan_list(is_listed ? work : WINDOWS).head.count) return 0;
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

// These move a word of each row to its slot, or fetch it from there. They need `staged` free, and a barrier frees it
// again.
#define PERMUTE(word, to, from) EACH_KEY(row) staged[to] = word; barrier(); EACH_ROW(row) word = staged[from]
#define SCATTER(word) PERMUTE(word, slots[row], index_of(row))
#define GATHER(word) PERMUTE(word, index_of(row), slots[row] % TILE)

// For any keys: a stable pass for each digit of the range.
void sort_by_digits(Key range) {
  const uint places = uint(KEY_IS_WIDE && range.y != 0 ? 40 + findMSB(range.y) : 8 + findMSB(range.x)) / 8;
  EACH_ROW(row) values[row] = index_of(row);
  [[dont_unroll]] for (place = 0; place < places; ++place) {
    rank_keys(NO_DIGIT);
    start_counters();
    ranks_to_slots();
    if (RANK_BY_ATOMICS) verify_slots();
    if (RANK_BY_ATOMICS && misranked) rank_by_comparing();
    SCATTER(keys[row].x);
    if (KEY_IS_WIDE) {
      barrier();
      SCATTER(keys[row].y);
    }
    if (VALUE_WORDS == 0) continue;
    barrier();
    SCATTER(values[row]);
  }
  EACH_ROW(row) slots[row] = values[row];
}

void request_values() {
  if (VALUE_WORDS > 0) load_values(from.values, begin, 0);
}

// False if the keys are not spread evenly enough.
bool sort_by_bins(Key range) {
  // If the distance tells all of a key, a key that carries nothing needs no index.
  const bool rebuilds = !KEY_IS_WIDE && !KEY_IS_FLOAT && bitCount(sort.mask.x) == 8 * KEY_BYTES;
  if (!sort_marks(range, !rebuilds || VALUE_WORDS > 0)) return false;
  if (rebuilds && marks_are_exact()) {
    EACH_ROW(row) keys[row].x = ((smallest.x + distance_in(slots[row])) ^ sort.flip.x) & sort.mask.x;
    return true;
  }
  barrier();
  GATHER(keys[row].x);
  if (KEY_IS_WIDE) {
    barrier();
    GATHER(keys[row].y);
  }
  return true;
}

// From sorted keys, with the index that each had in the low bits of its slot. In place too: every thread has read
// before a barrier that comes before any write.
void write_tile() {
  const Address my_keys = key_address(to.keys, begin + first_index);
  EACH_KEY(row) store_near(my_keys, row * LANES, keys[row]);
  Words my_values = Words(value_address(to.values, begin + first_index));
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    if (word > 0) load_values(from.values, begin, word);
    barrier();
    GATHER(values[row]);
    EACH_KEY(row) my_values.at[row * LANES * VALUE_WORDS + word] = values[row];
  }
}

void list_window(uint kind) {
  if (thread != 0) return;
  const uint index = atomicAdd(plan_list(kind).head.count, 1);
  Words(jobs).at[listed_word(kind, index)] = group_index();
  raise_dispatch(plan_list(kind), index + 1, 1);
}

void main() {
  begin_workgroup();
  one = opaque_one(sort);
  const uint size = take_job();
  if (size == 0) return;
  if (IS_FINISH && size > TILE) {
    list_window(OVERSIZE);
    return;
  }
  begin_tile(size, divide_up(size, THREADS));
  load_keys(from.keys, begin);
  // Early, so that the wait overlaps the sort, if there are the registers.
  if (IS_FINISH) request_values();
  clear_bins();
  if (thread < 4) extremes[thread] = 0;
  barrier();
  const Key range = find_range();
  if (range == Key(0) || works_on(CROWDED) || !sort_by_bins(range)) {
    if (IS_FINISH) {
      list_window(CROWDED);
      return;
    }
    sort_by_digits(range);
  }
  if (!IS_FINISH) request_values();
  write_tile();
}
