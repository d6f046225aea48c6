// What the kernels of one sort leave for each other. sort/plan.hpp knows the sizes.
#ifndef SCORIA_SORT_PLAN_GLSL
#define SCORIA_SORT_PLAN_GLSL

#include "scoria/sort/shaders/constants.glsl"

const uint NO_PLACE = 9;
const uint COPY = 8;  // as a place: the pass only moves the data

struct Pass {
  uint groups_x;  // With the next two, its indirect dispatch. 0: it does not run.
  uint groups_y;
  uint groups_z;
  uint place;
  uint first_place;  // of this run of passes; NO_PLACE if keys that compare equal may differ
  uint frequent;     // a digit that over a third of the keys have, or NO_DIGIT
  uint as_integers;  // 1: the keys are floats, and the kernel for signed integers sorts them
  uint encodes;      // All bits set: it then turns them into integers as it reads,
  uint decodes;      // or back as it writes.
  uint from;
  uint to;
  uint turn;       // how many passes run before it
  uint standby_x;  // `groups_x` if a bucket turns out too large to finish
};

// Heads a list of jobs.
struct Jobs {
  uint groups_x;
  uint groups_y;
  uint groups_z;
  uint count;
};
const uint JOBS_BYTES = 16;

// A job of sort_local.comp: the keys from x up to y, with this bit set in y if they go to the spare buffer.
const uint TO_SPARE = 0x80000000u;

layout(buffer_reference, std430, buffer_reference_align = 16) buffer JobList { Jobs head; };

// The grid only ever grows, so its rows have a fixed length, at which the most jobs fit in 65,535 rows.
void raise_dispatch(JobList list, uint job_count, uint depth) {
  atomicMax(list.head.groups_x, min(job_count, 16384u));
  atomicMax(list.head.groups_y, divide_up(job_count, 16384));
  atomicMax(list.head.groups_z, depth);
}

layout(buffer_reference, std430, buffer_reference_align = 16) buffer Plan {
  Jobs finish;
  Jobs crowded;   // The finish leaves these windows to radix passes,
  Jobs oversize;  // and these to a larger workgroup.
  uint finish_from;
  uint window;        // The finish takes the buckets that start in each stretch of this many keys.
  uint bucket_place;  // The keys of a bucket agree from this place up.
  uint count;
  Pass passes[];
};

const uint OUT_OF_ORDER = 1;
const uint UNLIKE_EQUALS = 2;  // -0 or a NaN, which equal keys of other bits

// Zero at the start of a sort.
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Tally {
  uint findings;
  uint crowding;     // of 32-bit keys, an estimate of how many share their top 16 bits with an average one
  uint tickets[14];  // for each pass, the tiles taken
  uint digits[];     // for each place and digit, the keys that have it; once planned, the keys before those
};
const uint TALLY_HEAD_WORDS = 16;

// The look-back's table has this many rows of DIGITS words for each band of tiles.
const uint BAND = 16;
const uint BAND_ROWS = BAND + 2;

const uint MERGE_WAYS_LOG = 3;
const uint MERGE_WAYS = 1 << MERGE_WAYS_LOG;

// How often sorted runs of `run` keys are merged to make one of `count`, which is not 0.
uint merge_rounds(uint count, uint run) { return uint(findMSB((count - 1) / run) + MERGE_WAYS_LOG) / MERGE_WAYS_LOG; }

// At least `groups` workgroups, within the 65,535 on an axis that every device allows.
uvec2 grid(uint groups) {
  const uint rows = max(divide_up(groups, 65535), 1u);
  return uvec2(divide_up(groups, rows), rows);
}

#endif
