#version 460
// After the last pass, or the sweeps of the two top places: a workgroup packs one segment's buckets, in order, into
// windows that each fill a tile of the finish as far as they can. A bucket that is larger than that is cut into pieces.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/tally.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
  uint finish_tile;
  uint oversize_jobs;  // where that list is
};

bool follows_sweeps() { return plan.passes == 0; }

Segment segment;

#define EACH_BUCKET(bucket) for (uint bucket = THREAD; bucket < segment.buckets; bucket += THREADS)

shared uint starts[BUCKETS + 1];  // of each bucket in the segment

// The sum of the tiles' rows, of which a thread reads one word of four at a time. THREADS is a multiple of ROW_WORDS.
void find_starts() {
  for (uint bucket = THREAD; bucket <= BUCKETS; bucket += THREADS) starts[bucket] = 0;
  barrier();
  const uint tiles = divide_up(segment.size, plan.pass_tile);
  const uint end = segment.first_row + tiles;
  const uint word = THREAD % ROW_WORDS;
  const uint stride = THREADS / ROW_WORDS * 4;
  Words table = table_of(plan, plan.passes - 1);
  uvec4 even = uvec4(0);
  uvec4 odd = uvec4(0);
  const uint first_row = (segment.first_row / 4 + THREAD / ROW_WORDS) * 4;
  [[dont_unroll]] for (uint first = first_row; first < end; first += 8 * stride) {
    [[unroll]] for (uint k = 0; k < 8; ++k) {
      const uint row = first + k * stride;
      const uvec4 words = TABLE_AT(Words4, table, table_index(row < end ? row : first, word) / 4, 16);
      const uvec4 ends = mix(uvec4(0), words, lessThan(row + uvec4(0, 1, 2, 3) - segment.first_row, uvec4(tiles)));
      even += ends & 0xFFFFu;
      odd += ends >> 16;
    }
  }
  atomicAdd(starts[2 * word + 1], even.x + even.y + even.z + even.w);
  atomicAdd(starts[2 * word + 2], odd.x + odd.y + odd.z + odd.w);
  barrier();
}

// After sweeps the segment is the keys of one top digit, and each bucket lies in one piece. False if the sweeps have
// not stopped for a finish.
bool search_starts() {
  Tally tally = tally_of(plan);
  segment.buckets = BUCKETS;
  segment.size = tally.digits[3 * BUCKETS + group_index()];
  uvec2 counts = uvec2(0);
  uint lower = 0;
  EACH_BUCKET(digit) {
    const uint of_top = tally.digits[3 * BUCKETS + digit];
    counts = max(counts, uvec2(tally.digits[2 * BUCKETS + digit], of_top));
    lower += digit < group_index() ? of_top : 0u;
  }
  if (THREAD < 2) commonest[THREAD] = starts[BUCKETS] = 0;
  barrier();
  atomicAdd(starts[BUCKETS], lower);
  if (!promises_small_buckets(tally, counts, element_count(sort.count, sort.capacity), finish_tile)) return false;
  segment.begin = starts[BUCKETS];
  const Address keys = key_address(sort.result.keys, segment.begin);
  const uint ways = 4;
  EACH_BUCKET(bucket) {
    uint start = 0;
    const uint first_step = segment.size == 0 ? 0 : 1u << findMSB(segment.size) / 2 * 2;
    [[dont_unroll]] for (uint step = first_step; step != 0; step /= ways) {
      uint passed = 0;
      [[unroll]] for (uint way = 1; way < ways; ++way) {
        const Key key = load_key(keys, min(start + way * step, segment.size) - 1);
        passed += (ordered(sort, key).x >> 16 & 255u) < bucket ? step : 0u;
      }
      start = min(start + passed, segment.size);
    }
    starts[bucket] = start;
  }
  barrier();
  if (THREAD == 0) starts[BUCKETS] = segment.size;
  barrier();
  return true;
}

// The bucket after the window that would start with `bucket`.
uint window_end(uint bucket) {
  uint end = bucket + 1;
  [[unroll]] for (uint step = BUCKETS / 2; step != 0; step /= 2) {
    const uint further = min(end + step, segment.buckets);
    end = starts[further] - starts[bucket] <= finish_tile ? further : end;
  }
  return end;
}

shared uint ends[BUCKETS];
shared uint jumps[2][BUCKETS + 2];
shared bool starts_window[BUCKETS + 3];

// The first window's end starts the next, and so on. Jumps that double in length mark that chain.
void find_windows() {
  EACH_BUCKET(bucket) {
    jumps[0][bucket] = ends[bucket] = window_end(bucket);
    starts_window[bucket] = bucket == 0;
  }
  if (THREAD < 2) jumps[THREAD][segment.buckets] = segment.buckets;
  barrier();
  [[dont_unroll]] for (uint round = 0; jumps[round % 2][0] < segment.buckets; ++round) {
    EACH_BUCKET(bucket) {
      const uint next = jumps[round % 2][bucket];
      if (starts_window[bucket]) starts_window[next] = true;
      jumps[1 - round % 2][bucket] = jumps[round % 2][next];
    }
    barrier();
  }
}

// Whether each of these buckets holds only one number.
bool holds_equal_keys(uint bucket, uint end) {
  const uint first_bit = first_bit(sort);
  if (segment.depth == 0 && shift_down(subtract(segment.high, segment.low), first_bit) == Key(segment.buckets - 1, 0) &&
      segment.base == segment.low && segment.shift == first_bit) {
    return true;
  }
  return end == bucket + 1 && bucket_low(plan, segment, bucket) == bucket_high(plan, segment, bucket, first_bit);
}

void write_jobs(uint bucket, uint first_job) {
  const uint end = ends[bucket];
  const uint size = starts[end] - starts[bucket];
  const uint begin = segment.begin + starts[bucket];
  if (follows_sweeps()) {
    if (size > finish_tile) tally_of(plan).overflowed = 1;
    if (size != 0) {
      write_job(job_of_pass(plan, 0, first_job), plain_job(begin, size > finish_tile ? 1 : size, 0, RESULT));
    }
    return;
  }
  const bool in_order = holds_equal_keys(bucket, end);
  const uint flags = SPARE | (in_order ? in_order_flag : 0u) | bucket_flags(bucket, end - bucket);
  [[dont_unroll]] for (uint skip = 0; skip < size; skip = step_on(skip, finish_tile)) {
    write_job(job_of_pass(plan, plan.passes, first_job++),
              Job(begin + skip, min(size - skip, finish_tile), segment.begin, segment.first_row,
                  divide_up(segment.size, plan.pass_tile), skip, flags, 0));
  }
  if (size > finish_tile && !in_order) {
    write_job(job_at(plan, oversize_jobs, reserve(plan, oversize_list, 1)), plain_job(begin, size, 0, RESULT));
  }
}

shared uint job_count;
shared uint first_job;

void main() {
  if (THREAD == 0) job_count = 0;
  if (follows_sweeps()) {
    if (!search_starts()) return;
  } else {
    segment = segment_at(plan, plan.passes * plan.segment_room + group_index()).it;
    if (group_index() >= head_of(plan, segment_list(plan.passes)).entries) return;
    find_starts();
  }
  find_windows();
  barrier();
  EACH_BUCKET(bucket) {
    if (!starts_window[bucket]) continue;
    const uint pieces = divide_up(starts[ends[bucket]] - starts[bucket], finish_tile);
    jumps[0][bucket] = atomicAdd(job_count, follows_sweeps() ? min(pieces, 1u) : pieces);
  }
  barrier();
  if (THREAD == 0) first_job = reserve(plan, follows_sweeps() ? bare_list : job_list(plan.passes), job_count);
  barrier();
  EACH_BUCKET(bucket) {
    if (starts_window[bucket]) write_jobs(bucket, first_job + jumps[0][bucket]);
  }
}
