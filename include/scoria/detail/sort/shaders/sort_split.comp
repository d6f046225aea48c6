#version 460
// Before a pass: a workgroup draws a sample of one segment, chooses buckets that share the sample out evenly, and lists
// the segment's tiles for the pass and its buckets for the next. It holds as many keys as the finish.
//
// Buckets are evenly spaced if that is good enough, since a key then finds its own without a search. Otherwise they are
// cut at the sample's quantiles, and a key that is that frequent gets a bucket to itself, which needs no more sorting.
// variant portable: -DNO_SUBGROUPS
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/locate.glsl"
#include "scoria/detail/sort/shaders/tile_sort.glsl"

// For tests of oversize buckets: the sample is the segment's first key, over and over.
layout(constant_id = fault_blind_sample_id) const bool FAULT_BLIND_SAMPLE = false;

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  uint list;      // the pass whose segments to split; all roots wait for pass 0
  uint verdicts;  // Not 0: the whole input is the one root, and it has been checked.
};

Segment segment;
uint pass;
uint record;  // the segment's index among all
uint origin;  // Of a bucket, these three describe its parent.
uint parent_row;
uint bucket;

bool is_root() { return list == 0; }
uint passes_left() { return plan.passes - pass; }
uint place_of_keys() { return is_root() ? SOURCE : target_of_pass(plan, list - 1); }

shared uint reserved[2];

// Several workgroups list the jobs of the whole input, whose lists start at 0. The first does all else.
bool is_input() { return is_root() && verdicts != 0; }
bool leads() { return !is_input() || group_index() == 0; }
uint first_own_job() { return thread + (is_input() ? group_count() - 1 - group_index() : 0u) * THREADS; }
uint job_stride() { return (is_input() ? group_count() : 1u) * THREADS; }
#define EACH_JOB(job, count) [[dont_unroll]] for (uint job = first_own_job(); job < count; job += job_stride())

uint reserve_for_segment(uint list, uint count) { return leads() ? reserve(plan, list, count) : 0u; }

// Jobs

// The `size` keys from the segment's `first`.
Job job_for(uint first, uint size, uint flags) {
  Job job = plain_job(segment.begin + first, size, segment.begin, place_of_keys() | flags);
  job.segment = record;
  if (is_root() || size == 0) return job;
  const Place start = locate(first);
  job.origin = origin + start.tile * plan.pass_tile;
  job.first_row = parent_row + start.tile;
  job.tiles = locate(first + size - 1).tile - start.tile + 1;
  job.skip = start.skip;
  job.flags |= bucket_flags(bucket, 1);
  return job;
}

// Those past the segment's end are empty.
void list_tiles(uint job_count, uint flags) {
  EACH_JOB(tile, job_count) {
    const uint first = min(tile * plan.pass_tile, segment.size);
    write_job(job_of_pass(plan, pass, segment.first_row + tile),
              job_for(first, min(segment.size - first, plan.pass_tile), flags));
  }
}

// Has the finish move the segment from `place` to the result.
void list_copies(uint place) {
  if (thread == 0) reserved[0] = reserve_for_segment(job_list(plan.passes), divide_up(segment.size, TILE));
  barrier();
  EACH_JOB(index, divide_up(segment.size, TILE)) {
    const uint first = index * TILE;
    write_job(job_of_pass(plan, plan.passes, reserved[0] + index),
              plain_job(segment.begin + first, min(segment.size - first, TILE), 0, place | in_order_flag));
  }
}

// The sample

// The sample's keys are their numbers.
Key number_in(uint row, const bool special) { return keys[row]; }

uint hashed(uint word) {
  word = (word ^ word >> 16) * 0x7FEB352Du;
  word = (word ^ word >> 15) * 0x846CA68Bu;
  return word ^ word >> 16;
}

// A key from anywhere in each of `count` equal parts of the segment.
void draw_sample(uint count) {
  tile_size = count;
  Place places[ROWS];
  // Neighbours in a bucket are drawn together, since they mostly share a sector.
  const uint together = is_root() ? 1 : segment.size >= 2 * count ? 2 : 1;
  const uint parts = count / together;
  const uint part = segment.size / parts;
  const uint rest = segment.size % parts;
  EACH_ROW(row) {
    const uint index = index_or_last(row) >> findMSB(together);
    uint within;
    uint fraction;
    umulExtended(hashed(segment.begin + index), part + 1 - together, within, fraction);
    const uint drawn = index * part + (index * rest >> findMSB(parts)) + within + thread % together;
    places[row] = Place(0, FAULT_BLIND_SAMPLE ? 0 : drawn);
    slots[row] = segment.begin + places[row].skip;
  }
  if (!is_root()) {
    EACH_SEARCH_STEP(step) EACH_ROW(row) narrow_group(places[row], step);
    EACH_ROW(row) enter_group(places[row]);
    [[dont_unroll]] for (uint step = 1; step < group_tiles; ++step) EACH_ROW(row) pass_tile_by(places[row]);
    EACH_ROW(row) {
      slots[row] = origin + places[row].tile * plan.pass_tile + run_in(places[row].tile).x + places[row].skip;
    }
  }
  const Address all = columns(sort, place_of_keys()).keys;
  EACH_ROW(row) keys[row] = load_key(all, slots[row]);
  EACH_ROW(row) keys[row] = ordered(sort, keys[row]);
}

// Buckets

shared uint bucket_words[KEY_WORDS * BUCKETS];  // the sample's keys in each, and later its splitter
shared bool uneven;
shared bool splitters_tie;

// At most `most`, a power of two, for the numbers from `smallest` to `largest`.
void space_evenly(Key largest, uint most) {
  segment.depth = 0;
  segment.shift = max(int(bit_length(subtract(largest, smallest))) - findMSB(most), int(first_bit(sort)));
  // Aligned buckets leave ranges that the next pass divides without a rest.
  segment.base = shift_up(shift_down(smallest, segment.shift), segment.shift);
  segment.buckets = min(shift_down(subtract(largest, segment.base), segment.shift).x + 1, most);
}

// Whether no bucket has more of the sample than chance gives one of `wanted`.
bool sample_is_even(uint wanted) {
  EACH_KEY(row) atomicAdd(bucket_words[even_bucket(segment, keys[row])], 1);
  barrier();
  const float mean = float(tile_size / wanted);
  for (uint own = thread; own < segment.buckets; own += THREADS) {
    const bool one_number = segment.shift == first_bit(sort) && own != 0 && own + 1 != segment.buckets;
    if (!one_number && float(bucket_words[own]) > mean + 4.2 * sqrt(mean)) uneven = true;
  }
  barrier();
  return !uneven;
}

Key splitter_of(uint own) { return Key(bucket_words[own], KEY_IS_WIDE ? bucket_words[BUCKETS + own] : 0u); }

// Marks without an index hold the top 32 bits of the distances, and give splitters that are rounded down.
void take_rounded_splitters(uint range_bits, uint count) {
  for (uint own = thread; own < count; own += THREADS) {
    const uint mark = staged[skewed(own * (tile_size / count))];
    if (own != 0 && mark == staged[skewed((own - 1) * (tile_size / count))]) splitters_tie = true;
    const Key splitter =
        add(smallest, KEY_IS_WIDE ? shift_down(Key(0, mark), 64 - range_bits) : Key(mark >> 32 - range_bits, 0));
    [[unroll]] for (uint word = 0; word < KEY_WORDS; ++word) bucket_words[word * BUCKETS + own] = splitter[word];
  }
}

void take_exact_splitters(uint count) {
  for (uint own = thread; own < count; own += THREADS) {
    bucket_words[own] = staged[skewed(own * (tile_size / count))] & INDEX;
  }
  [[unroll]] for (uint turn = 0; turn < KEY_WORDS; ++turn) {
    const uint word = KEY_WORDS - 1 - turn;
    barrier();
    EACH_ROW(row) staged[index_of(row)] = keys[row][word];
    barrier();
    for (uint own = thread; own < count; own += THREADS) bucket_words[word * BUCKETS + own] = staged[bucket_words[own]];
  }
}

// Rounded splitters do unless the rounding has made two of them equal.
void cut_at_quantiles(Key range, uint count) {
  const uint range_bits = max(bit_length(range), 1u);
  [[dont_unroll]] for (bool exact = false;; exact = true) {
    heads = 0;
    make_marks(range, exact ? INDEX : 0);
    if (!exact) unsorted_bits = 0;
    sort_marks(sort, true);
    if (exact) take_exact_splitters(count);
    if (!exact) take_rounded_splitters(range_bits, count);
    barrier();
    if (!KEY_IS_WIDE || exact || !splitters_tie || range_bits <= first_bit(sort) + 32) break;
    clear_bins();
    barrier();
  }
  segment.depth = findMSB(count);
  segment.buckets = count;
  segment.splitters = divide_up(segment.begin, keys_for_splitter(TILE));
}

// Where a bucket other than the first starts. Of two equal splitters the second moves up by one, which leaves their
// number a bucket of its own.
Key start_of(uint own) {
  if (segment.depth == 0) return bucket_low(plan, segment, own);
  const Key splitter = splitter_of(own);
  const bool moves = own > 1 && splitter == splitter_of(own - 1) && splitter != segment.high;
  return add(splitter, shift_up(Key(uint(moves), 0), first_bit(sort)));
}

// About the same number of bits for each pass that is left, so that the last leaves `bucket_keys`.
uint wanted_buckets(uint most) {
  return min(1u << log2_up(divide_up(segment.size, bucket_keys(TILE) * 9 / 8)) / passes_left(), most);
}

void choose_buckets() {
  const bool is_last = passes_left() == 1;
  const uint room = is_last || is_input() ? BUCKETS : 1u << findMSB(max(segment.size / keys_for_segment(TILE), 1u));
  const Key span = shift_down(subtract(segment.high, segment.low), first_bit(sort));
  segment.base = segment.low;
  segment.shift = first_bit(sort);
  segment.depth = 0;
  segment.buckets = span.x + 1;
  if (span.y == 0 && span.x < min(room, BUCKETS)) return;

  const uint most = min(room, most_buckets(TILE));
  uint wanted = wanted_buckets(most);
  if (wanted == 1) {
    segment.buckets = 1;
    return;
  }
  // A tile of the finish is 32 keys of the sample.
  draw_sample(is_last ? min(max(1u << log2_up(divide_up(segment.size, TILE + TILE / 4)) + 5, 8 * wanted), TILE) : TILE);
  barrier();
  clear_bins();
  special_keys = false;
  const Key range = find_range();
  // Two passes can then give each number a bucket of its own.
  if (passes_left() == 2 && bit_length(range) <= first_bit(sort) + 16) {
    wanted = min(1u << findMSB(segment.size / keys_for_splitter(TILE)), most);
  }
  space_evenly(add(smallest, range), is_last ? min(2 * wanted, BUCKETS) : wanted);
  if (!sample_is_even(wanted)) cut_at_quantiles(range, wanted);
}

// Gives the next pass a job for each tile of each bucket, in the order of the buckets, so that workgroups which run
// together read neighbouring runs.
void list_buckets() {
  if (thread == 0) reserved[0] = reserve(plan, segment_list(pass + 1), segment.buckets);
  if (thread == 1) reserved[1] = reserve(plan, job_list(pass + 1), segment.size / plan.pass_tile + segment.buckets);
  barrier();
  for (uint own = thread; own < segment.buckets; own += THREADS) {
    Segment child = segment;
    if (own != 0) child.low = start_of(own);
    if (own + 1 != segment.buckets) child.high = subtract(start_of(own + 1), shift_up(Key(1, 0), first_bit(sort)));
    child.buckets = own;
    child.first_job = reserved[1];
    segment_at(plan, (pass + 1) * plan.segment_room + reserved[0] + own).it = child;
  }
}

// A root takes as few passes as its size allows, and those are the last.
void enter_root() {
  segment.low = Key(0);
  segment.high = narrowed(sort.mask);
  pass = plan.passes - clamp(passes_for(TILE, segment.size), 1u, plan.passes);
}

// Returns how many jobs of the pass are this bucket's.
uint enter_bucket() {
  pass = list;
  origin = segment.begin;
  parent_row = segment.first_row;
  bucket = segment.buckets;
  const uvec2 keys =
      measure_bucket(table_of(plan, pass - 1), parent_row, divide_up(segment.size, plan.pass_tile), bucket);
  segment.begin += keys.x;
  segment.size = keys.y;
  segment.first_row = segment.first_job + keys.x / plan.pass_tile + bucket;
  return (keys.x + keys.y) / plan.pass_tile - keys.x / plan.pass_tile + 1;
}

void main() {
  begin_workgroup();
  record = is_input() ? 0 : list * plan.segment_room + group_index();
  segment = segment_at(plan, record).it;
  segment.low = narrowed(segment.low);
  segment.high = narrowed(segment.high);
  if (!is_input() && group_index() >= head_of(plan, segment_list(list)).entries) return;
  clear_range();
  for (uint own = thread; own < BUCKETS; own += THREADS) bucket_words[own] = 0;
  if (thread == 0) uneven = splitters_tie = false;
  barrier();
  if (is_input()) {
    segment.begin = 0;
    segment.size = element_count(sort.count, sort.capacity);
    if (check_passed(plan, verdicts)) {
      if (sort.source.keys != sort.result.keys) list_copies(SOURCE);
      return;
    }
  }

  uint job_count = divide_up(segment.size, plan.pass_tile);
  if (is_root()) {
    enter_root();
  } else {
    job_count = enter_bucket();
  }
  const bool in_order = !is_root() && (segment.size <= 1 || segment.low == segment.high);
  const bool is_leaf = passes_left() == 1 && !in_order;
  if (thread == 0 && is_root()) reserved[0] = reserve_for_segment(job_list(pass), job_count);
  if (thread == 1 && is_leaf) reserved[1] = reserve_for_segment(segment_list(plan.passes), 1);
  barrier();
  if (is_root()) segment.first_row = reserved[0];
  if (is_leaf) record = plan.passes * plan.segment_room + reserved[1];
  list_tiles(job_count, in_order ? in_order_flag : 0u);
  if (!leads()) return;
  barrier();
  if (in_order) {
    if (segment.size != 0 && target_of_pass(plan, pass) == SPARE) list_copies(SPARE);
    return;
  }

  choose_buckets();
  if (thread == 0) segment_at(plan, record).it = segment;
  for (uint own = thread + 1; own < 1u << segment.depth; own += THREADS) {
    splitters_of(plan, segment).at[own - 1] = start_of(own);
  }
  if (!is_leaf) list_buckets();
}
