// Loads a job's keys and values. They may lie in many runs, one in each tile of the pass before.
//
// The first slot of each run gets a bit in `run_heads`, and in `staged` what to add to a slot to get the key's index in
// memory. Any slot then finds its run with one search for a bit.
#ifndef SCORIA_SORT_LOAD_GLSL
#define SCORIA_SORT_LOAD_GLSL

#include "scoria/detail/sort/shaders/plan.glsl"
#include "scoria/detail/sort/shaders/tile.glsl"

const uint HEAD_WORDS = (TILE + 31) / 32;
shared uint run_heads[HEAD_WORDS];

uint sources[ROWS];  // each key's index in memory

// Before a barrier.
void clear_runs() { EACH_SHARE(word, HEAD_WORDS) run_heads[word] = 0; }

// A run that crosses into another word of heads starts again there.
void mark_run(uint slot, uint end, uint offset) {
  staged[skewed(slot)] = offset;
  atomicOr(run_heads[slot / 32], 1u << slot % 32);
  for (uint word = slot / 32 + 1; word * 32 < end; ++word) staged[33 * word] = offset;
}

// Fills `sources` from the marked runs. Rows without a key repeat the tile's first. A barrier then frees `staged`.
void follow_runs() {
  barrier();
  EACH_ROW(row) {
    const bool steps_by_words = ROW_STRIDE % 32 == 0;
    const uint word = steps_by_words ? first_index() / 32 + row * ROW_STRIDE / 32 : index_of(row) / 32;
    const uint up_to_own = ~0u >> (31 - (steps_by_words ? first_index() : index_of(row)) % 32);
    sources[row] = staged[33 * word + findMSB((run_heads[word] | 1u) & up_to_own)] + index_of(row);
  }
  const uint first = staged[0];
  if (!has_key(ROWS / 2)) EACH_ROW(row) if (row < ROWS / 2) sources[row] = has_key(row) ? sources[row] : first;
  if (tile_size < TILE) EACH_ROW(row) if (row >= ROWS / 2) sources[row] = has_key(row) ? sources[row] : first;
}

const uint RUNS_AT_ONCE = 2;  // for each thread
uvec2 table_words[RUNS_AT_ONCE];

// The runs come tile by tile, so equal keys stay in order. For a window that is in order they come bucket by bucket,
// with the tiles counted up to a power of two.
#ifdef WARP_STRIPED
bool by_bucket(Job job) { return false; }
#else
bool by_bucket(Job job) { return (job.flags & in_order_flag) != 0 && job.tiles != 0; }
#endif
uint run_count(Job job) { return by_bucket(job) ? bucket_count(job) << log2_up(job.tiles) : job.tiles; }

// Its tile, its first bucket, and the bucket after its last.
uvec3 place_of_run(Job job, uint run) {
  if (!by_bucket(job)) return uvec3(run, first_bucket(job), first_bucket(job) + bucket_count(job));
  const uint bucket = first_bucket(job) + (run >> log2_up(job.tiles));
  return uvec3(run % (1u << log2_up(job.tiles)), bucket, bucket + 1);
}

// Reads this thread's part of the table for the runs from `first` on.
//
// Neither this nor `request_tile` waits for its loads. None may stand in a branch, at whose end a driver would.
void request_runs(Words table, Job job, uint first) {
  uvec2 indices[RUNS_AT_ONCE];
  [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) indices[k] = uvec2(0);
  if (first + thread * RUNS_AT_ONCE < run_count(job)) {
    [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) {
      const uvec3 place = place_of_run(job, first + thread * RUNS_AT_ONCE + k);
      const uint row = table_index(job.first_row + min(place.x, job.tiles - 1), 0);
      indices[k] = row + uvec2(table_index(0, word_of_start(place.y)), table_index(0, word_of_start(place.z)));
    }
  }
  [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) {
    table_words[k] = uvec2(table_word(table, indices[k].x), table_word(table, indices[k].y));
  }
}

// Whether no key of the job comes before `slot`, although a skip of 2^31 or more may have wrapped that round.
bool is_skipped(Job job, int slot) { return IS_HUGE && uint(slot) + job.skip <= job.skip; }

// Of the runs from `first` on, whose keys start at slot `taken`. Returns the slot after them.
int mark_runs(Job job, uint tile, uint first, int taken) {
  first += thread * RUNS_AT_ONCE;
  uvec2 runs[RUNS_AT_ONCE];  // the index of the first key, and how many there are
  uint sum = 0;
  [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) runs[k] = uvec2(0);
  if (first < run_count(job)) {
    [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) {
      const uvec3 place = place_of_run(job, first + k);
      const uint start = start_in(table_words[k].x, place.y);
      const bool exists = all(lessThan(uvec2(first + k, place.x), uvec2(run_count(job), job.tiles)));
      runs[k] = uvec2(job.origin + place.x * tile + start, exists ? start_in(table_words[k].y, place.z) - start : 0u);
      sum += runs[k].y;
    }
  }
  int slot = taken + int(sum_of_earlier_threads(sum));
  if (sum != 0) {
    [[unroll]] for (uint k = 0; k < RUNS_AT_ONCE; ++k) {
      const int end = slot + int(runs[k].y);
      const ivec2 within = ivec2(max(slot, 0), min(end, int(job.size)));
      if (within.x < within.y && !is_skipped(job, end)) mark_run(within.x, within.y, runs[k].x - slot);
      slot = end;
    }
  }
  return taken + int(sum_of_all_threads);
}

void follow_one_run(Job job) {
  tile_size = max(job.size, 1u);
  EACH_ROW(row) sources[row] = job.begin + index_or_last(row);
}

// Fills `sources`, after `request_runs` from 0. It has a barrier before it writes to `staged`.
void find_sources(Words table, Job job, uint tile) {
  if (job.tiles == 0) {
    follow_one_run(job);
    return;
  }
  tile_size = job.size;
  clear_runs();
  int taken = -int(job.skip);
  [[dont_unroll]] for (uint first = RUNS_AT_ONCE * THREADS;; first += RUNS_AT_ONCE * THREADS) {
    taken = mark_runs(job, tile, first - RUNS_AT_ONCE * THREADS, taken);
    const bool is_full = taken >= int(job.size) && !is_skipped(job, taken);
    if (is_full || first >= run_count(job)) break;
    request_runs(table, job, first);
    barrier();
  }
  follow_runs();
}

Key next_keys[ROWS];
uint next_values[ROWS];

// In place of a value of several words comes its index.
void request_tile(Sort sort, Job job) {
  const Columns from = columns(sort, job.flags & place_flags);
  EACH_ROW(row) next_keys[row] = load_key_at(from.keys, sources[row]);
  // Keys that are yet to be numbered read something in bounds instead: at best themselves, which costs nothing.
  const Address all = !is_null(from.values) ? from.values : KEY_BYTES == 4 ? from.keys : sort.result.values;
  if (VALUE_WORDS == 1) EACH_ROW(row) next_values[row] = load_word_at(all, sources[row]);
  if (VALUE_WORDS > 1) EACH_ROW(row) next_values[row] = sources[row];
}

void receive_tile(Sort sort, Job job) {
  EACH_ROW(row) {
    keys[row] = next_keys[row];
    values[row] = next_values[row];
  }
  if (VALUE_WORDS == 1 && (job.flags & place_flags) == SOURCE && is_null(sort.source.values)) {
    EACH_ROW(row) values[row] = job.begin - job.origin + index_of(row);
  }
}

#endif
