#version 460
// A thread looks at one segment and lists it by size: for a small workgroup, for a large one, or for passes.
//
// Short segments share a workgroup. The span is cut into stretches of three quarters of a small tile, and the segments
// that start in one make one job, but for the last if that might not fit.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Plan plan;
  Address count;
  Address offsets;  // Null: rows.
  uint capacity;
  uint segments;
  uint row_length;
  uint small_tile;
  uint finish_tile;
  uint small_jobs;  // where that list is
  uint bare_jobs;   // the same, or 0 if the keys are not bare
  uint verdicts;    // how many there are
};

uint key_count;

uint boundary(uint index) { return min(is_null(offsets) ? index * row_length : load_word(offsets, index), key_count); }

uint stretch() { return small_tile / 4 * 3; }

// Whether the segment is the last to start in its stretch and too long to share.
bool stands_alone(uint segment) {
  const uint begin = boundary(segment);
  const uint end = boundary(segment + 1);
  return end - begin > small_tile / 4 && (segment + 1 == segments || end / stretch() != begin / stretch());
}

// Whether there is such a segment in the stretch from `start`. It does not start earlier.
bool starts_within(uint segment, uint start) { return segment < segments && boundary(segment) - start < stretch(); }

// The job of the segments that start in the same stretch as `first`, which is the first of them.
Job packed_job(uint first) {
  const uint begin = boundary(first);
  const uint start = begin - begin % stretch();
  uint last = first;
  uint step = 1;
  [[dont_unroll]] for (; starts_within(last + step, start); step *= 2) last += step;
  [[dont_unroll]] for (step /= 2; step != 0; step /= 2) {
    if (starts_within(last + step, start)) last += step;
  }
  const uint end = stands_alone(last) ? last : last + 1;
  return Job(begin, boundary(end) - begin, begin, 0, end - first, 0, SOURCE | packed_flag, first);
}

const uint SMALL = 0;
const uint FINISH = 1;
const uint ROOT = 2;
shared uint counts[3];

uint list_of(uint kind) {
  if (kind == FINISH) return bare_jobs != 0 ? bare_list : job_list(plan.passes);
  return kind == SMALL ? small_list : segment_list(0);
}

void main() {
  key_count = element_count(count, capacity);
  if (THREAD < 3) counts[THREAD] = 0;
  if (!check_passed(plan, verdicts)) return;

  const uint segment = min(group_index() * THREADS + THREAD, segments - 1);
  const bool in_use = segment == group_index() * THREADS + THREAD;
  const uint begin = boundary(segment);
  const uint size = boundary(segment + 1) - begin;
  Job packed = plain_job(0, 0, 0, 0);
  if (in_use && (segment == 0 || boundary(segment - 1) / stretch() != begin / stretch())) packed = packed_job(segment);
  const bool alone = in_use && stands_alone(segment);
  const uint kind = size <= small_tile ? SMALL : size <= finish_tile ? FINISH : ROOT;
  const uint packed_index = packed.size != 0 ? atomicAdd(counts[SMALL], 1) : 0u;
  const uint index = alone ? atomicAdd(counts[kind], 1) : 0u;
  barrier();
  if (THREAD < 3 && counts[THREAD] != 0) counts[THREAD] = reserve(plan, list_of(THREAD), counts[THREAD]);
  barrier();

  if (packed.size != 0) write_job(job_at(plan, small_jobs, counts[SMALL] + packed_index), packed);
  if (!alone) return;
  if (kind == ROOT) {
    segment_at(plan, counts[ROOT] + index).it.begin = begin;
    segment_at(plan, counts[ROOT] + index).it.size = size;
  } else {
    const uint jobs = kind == SMALL ? small_jobs : bare_jobs;
    const uint entry = counts[kind] + index;
    write_job(jobs != 0 ? job_at(plan, jobs, entry) : job_of_pass(plan, plan.passes, entry),
              plain_job(begin, size, begin, SOURCE));
  }
}
