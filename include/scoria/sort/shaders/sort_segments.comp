#version 460
// A thread looks at one segment. It sorts one of up to ROWS keys itself, and lists the others as jobs: for a small
// workgroup, for a large one, or tile by tile for large ones and the merges after them.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

layout(constant_id = 15) const uint SMALL_TILE = 512;
layout(constant_id = 16) const uint LARGE_TILE = 4096;

// The lists of jobs. The heads of the merge's later rounds follow that of its first.
const uint SMALL = 0;
const uint LARGE = 1;
const uint MERGE = 2;

layout(push_constant) uniform Arguments {
  Sort sort;
  Address offsets;  // Null: rows.
  Address lists;
  Address jobs;    // the merge's, the large, then the small
  uint limits[3];  // Only segments that overlap, which is a caller's mistake, can make more jobs.
  uint segments;
  uint row_length;
};

// One longer than `limits`: glslang 12 would give arrays of one length the same stride, which shared memory forbids.
shared uint job_counts[4];
shared uint job_starts[4];
shared uint most_rounds;
shared uvec4 huge_segments[THREADS];  // start, length, first large job, first merge job
shared uint huge_count;

void sort_in_registers(uint begin, uint size) {
  const Address first_key = key_address(sort.result.keys, begin);
  Key keys[ROWS];
  uint slots[ROWS];
  [[unroll]] for (uint i = 0; i < ROWS; ++i) {
    if (i < size) keys[i] = load_near(first_key, i);
    slots[i] = i;
  }
  [[unroll]] for (uint i = 1; i < ROWS; ++i) {
    if (i >= size) continue;
    [[unroll]] for (uint j = 0; j < i; ++j) {
      const uint swapped = uint(is_less(ordered(sort, keys[i]), ordered(sort, keys[j])));
      slots[i] -= swapped;
      slots[j] += swapped;
    }
  }
  [[unroll]] for (uint i = 0; i < ROWS; ++i) {
    if (i < size) store_near(first_key, slots[i], keys[i]);
  }
  Words words = Words(value_address(sort.result.values, begin));
  for (uint word = 0; word < VALUE_WORDS; ++word) {
    uint column[ROWS];
    [[unroll]] for (uint i = 0; i < ROWS; ++i) {
      if (i < size) column[i] = words.at[i * VALUE_WORDS + word];
    }
    [[unroll]] for (uint i = 0; i < ROWS; ++i) {
      if (i < size) words.at[slots[i] * VALUE_WORDS + word] = column[i];
    }
  }
}

JobList list_at(uint index) { return JobList(advance(lists, index, JOBS_BYTES)); }

// Takes this workgroup's share of a list.
void reserve_jobs(uint list, uint limit) {
  if (job_counts[list] == 0) return;
  job_starts[list] = min(atomicAdd(list_at(list).head.count, job_counts[list]), limit);
  const uint end = min(job_starts[list] + job_counts[list], limit);
  if (list != MERGE) raise_dispatch(list_at(list), end, 1);
  for (uint round = 0; list == MERGE && round < most_rounds; ++round) {
    raise_dispatch(list_at(MERGE + round), end, LARGE_TILE / THREADS);
  }
}

void write_local_job(uint list, uint own_index, uvec2 job) {
  const uint index = job_starts[list] + own_index;
  const uint first = 2 * limits[MERGE] + (list == SMALL ? limits[LARGE] : 0u);
  if (index < (list == SMALL ? limits[SMALL] : limits[LARGE])) Words2(jobs).at[first + index] = job;
}

void write_tile_jobs(uvec4 segment) {
  const uint to_spare = merge_rounds(segment.y, LARGE_TILE) % 2 * TO_SPARE;
  for (uint tile = THREAD; tile < divide_up(segment.y, LARGE_TILE); tile += THREADS) {
    const uint start = tile * LARGE_TILE;
    write_local_job(LARGE, segment.z + tile,
                    uvec2(segment.x + start, segment.x + min(start + LARGE_TILE, segment.y) | to_spare));
    const uint index = job_starts[MERGE] + segment.w + tile;
    if (index < limits[MERGE]) Words4(jobs).at[index] = uvec4(segment.xy, start, 0);
  }
}

uint boundary(uint index) {
  return min(is_null(offsets) ? index * row_length : load_word(offsets, index),
             element_count(sort.count, sort.capacity));
}

void main() {
  const uint segment = group_index() * THREADS + THREAD;
  const uint begin = boundary(min(segment, segments));
  const uint size = max(boundary(min(segment + 1, segments)), begin) - begin;
  if (THREAD < 3) job_counts[THREAD] = 0;
  if (THREAD == 0) most_rounds = huge_count = 0;
  barrier();

  const uint list = size <= SMALL_TILE ? SMALL : LARGE;
  const uint tiles = divide_up(size, LARGE_TILE);
  const uint job = size > ROWS ? atomicAdd(job_counts[list], tiles) : 0u;
  if (tiles > 1) {
    huge_segments[atomicAdd(huge_count, 1)] = uvec4(begin, size, job, atomicAdd(job_counts[MERGE], tiles));
    atomicMax(most_rounds, merge_rounds(size, LARGE_TILE));
  }
  barrier();
  if (THREAD < 3) {
    reserve_jobs(THREAD, THREAD == SMALL ? limits[SMALL] : THREAD == LARGE ? limits[LARGE] : limits[MERGE]);
  }
  barrier();

  if (size > ROWS && tiles == 1) write_local_job(list, job, uvec2(begin, begin + size));
  for (uint i = 0; i < huge_count; ++i) write_tile_jobs(huge_segments[i]);
  if (size > 1 && size <= ROWS) sort_in_registers(begin, size);
}
