// What the kernels of one sort leave for each other: lists of jobs and of segments, splitters, and tables of runs.
// layout.glsl has their sizes, and rooms.hpp makes room for them.
#ifndef SCORIA_SORT_PLAN_GLSL
#define SCORIA_SORT_PLAN_GLSL

#include "scoria/detail/sort/shaders/data.glsl"

Address part_of(Plan plan, uint offset) { return advance(plan.base, offset, unit_bytes); }

// Lists

layout(constant_id = taper_id) const uint TAPER = 2;

// A list's length, after the indirect dispatch that gives each entry a workgroup.
layout(buffer_reference, std430, buffer_reference_align = 16) buffer ListHead {
  uint groups_x;
  uint groups_y;
  uint groups_z;
  uint entries;
};

ListHead head_of(Plan plan, uint list) { return ListHead(part_of(plan, list)); }

// Adds `count` entries to a list, and returns the index of the first. The grid only ever grows, so its rows have a
// fixed length.
uint reserve(Plan plan, uint list, uint count) {
  const uint first = atomicAdd(head_of(plan, list).entries, count);
  const uint groups = batch_groups(first + count, list % 2 == 1 && list >= job_list(0) ? plan.batch : 1, TAPER);
  atomicMax(head_of(plan, list).groups_x, min(groups, grid_row_groups));
  atomicMax(head_of(plan, list).groups_y, divide_up(groups, grid_row_groups));
  return first;
}

// A word from each workgroup of sort_check.comp: not 0 if it found keys, or offsets, out of order.
Words verdicts_of(Plan plan) { return Words(part_of(plan, verdicts_at)); }

shared bool check_failed;

// All threads call it; it is a barrier.
bool check_passed(Plan plan, uint verdicts) {
  uint failed = 0;
  for (uint verdict = THREAD; verdict < verdicts; verdict += THREADS) failed |= verdicts_of(plan).at[verdict];
  if (THREAD == 0) check_failed = false;
  barrier();
  if (failed != 0) check_failed = true;
  barrier();
  return !check_failed;
}

// Tables

// A pass leaves each tile ordered by bucket, and a row of 16-bit numbers that tell where each bucket's run ends. The
// row has the index of the tile's job. Most readers want one bucket of many rows, so eight rows share each sector.
// Passes take two tables in turn.
const uint ROW_WORDS = table_row_bytes / 4;

Words table_of(Plan plan, uint pass) {
  return Words(advance(part_of(plan, plan.tables), pass % 2 * plan.job_room, table_row_bytes));
}
uint table_index(uint row, uint word) { return (row / 8 * ROW_WORDS + word) * 8 + row % 8; }

// The element `index` of a table, in a view `Type` whose elements have `bytes`.
#define TABLE_AT(Type, table, index, bytes) \
  Type(IS_HUGE ? advance(Address(table), index, bytes) : Address(table)).at[IS_HUGE ? 0u : (index)]
uint table_word(Words table, uint index) { return TABLE_AT(Words, table, index, 4); }

// Where the run of `bucket` starts in its tile; for BUCKETS, the tile's size. In two steps, so that nobody need wait
// for the word.
uint word_of_start(uint bucket) { return (bucket - 1) % BUCKETS / 2; }
uint start_in(uint word, uint bucket) { return word >> ((bucket - 1) % 2 * 16) & (bucket == 0 ? 0u : 0xFFFFu); }

// Jobs

uint bucket_flags(uint first, uint count) { return first << 8 | count << 16; }
uint first_bucket(Job job) { return job.flags >> 8 & 255u; }
uint bucket_count(Job job) { return job.flags >> 16; }

Job plain_job(uint begin, uint size, uint origin, uint flags) { return Job(begin, size, origin, 0, 0, 0, flags, 0); }

layout(buffer_reference, std430, buffer_reference_align = 16) buffer JobRef { uvec4 halves[2]; };

// Of a list that starts at `offset`.
JobRef job_at(Plan plan, uint offset, uint index) { return JobRef(advance(part_of(plan, offset), index, job_bytes)); }
JobRef job_of_pass(Plan plan, uint pass, uint index) { return job_at(plan, plan.jobs, pass * plan.job_room + index); }

void write_job(JobRef to, Job job) {
  to.halves[0] = uvec4(job.begin, job.size, job.origin, job.first_row);
  to.halves[1] = uvec4(job.tiles, job.skip, job.flags, job.segment);
}

Job job_from(uvec4 a, uvec4 b) { return Job(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w); }

// This workgroup's job, of size 0 if there is none. A list has room for the whole grid to read.
Job take_job(Plan plan, uint list, JobRef from) {
  const uvec4 a = from.halves[0];
  const uvec4 b = from.halves[1];
  // No job has all flags, but asking keeps the second load from waiting for the first.
  const bool exists = all(lessThan(uvec2(group_index(), b.z), uvec2(head_of(plan, list).entries, ~0u)));
  return job_from(uvec4(a.x, exists ? a.y : 0u, a.zw), b);
}

// Segments

// Keys that a pass partitions into buckets. Before it is split a segment is either a root, of which only `begin` and
// `size` are known, or the bucket `buckets` of the segment whose `begin`, `size` and `first_row` it bears.
struct Segment {
  Key low;  // Its numbers lie from `low` to `high`, both included.
  Key high;
  Key base;  // If `depth` is 0, bucket b starts at the number `base + (b << shift)`.
  uint shift;
  uint depth;      // Otherwise there are 2^depth buckets,
  uint splitters;  // and from this index on the numbers at which all but the first start.
  uint buckets;
  uint begin;
  uint size;
  uint first_row;
  uint first_job;  // Before it is split: where the jobs of its parent's buckets start.
};

layout(buffer_reference, std430, buffer_reference_align = 16) buffer SegmentRef { Segment it; };

SegmentRef segment_at(Plan plan, uint index) {
  return SegmentRef(advance(part_of(plan, segments_at), index, segment_bytes));
}

Words2 splitters_of(Plan plan, Segment segment) {
  return Words2(advance(part_of(plan, plan.splitters), segment.splitters, 8));
}

// Of a segment whose buckets are evenly spaced. The first and the last also take the numbers beyond them.
uint even_bucket(Segment segment, Key number) {
  if (!KEY_IS_WIDE) return min((max(number.x, segment.base.x) - segment.base.x) >> segment.shift, segment.buckets - 1);
  const Key bucket = shift_down(subtract(number, segment.base), segment.shift);
  return is_less(number, segment.base) ? 0u : min(bucket.y != 0 ? ~0u : bucket.x, segment.buckets - 1);
}

// The bounds of a bucket's numbers, both included. An empty bucket's may be anything.
Key bucket_low(Plan plan, Segment segment, uint bucket) {
  if (bucket == 0) return narrowed(segment.low);
  if (segment.depth == 0) return add(segment.base, shift_up(Key(bucket, 0), segment.shift));
  return narrowed(splitters_of(plan, segment).at[bucket - 1]);
}

Key bucket_high(Plan plan, Segment segment, uint bucket, uint first_bit) {
  if (bucket + 1 == segment.buckets) return narrowed(segment.high);
  return subtract(bucket_low(plan, segment, bucket + 1), shift_up(Key(1, 0), first_bit));
}

// The keys that a pass partitions go here, so that the last leaves them in SPARE for the finish.
uint target_of_pass(Plan plan, uint pass) { return (plan.passes - pass) % 2 == 1 ? SPARE : RESULT; }

#endif
