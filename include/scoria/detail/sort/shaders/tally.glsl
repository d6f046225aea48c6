// What the sweeps of one sort know of all its keys. A place is a digit's position, from the lowest bit that counts.
#ifndef SCORIA_SORT_TALLY_GLSL
#define SCORIA_SORT_TALLY_GLSL

#include "scoria/detail/sort/shaders/plan.glsl"

const uint PLACES = KEY_BYTES;

// Zero at the start of a sort.
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Tally {
  uint varying_places;  // a bit for each in which keys differ; none if they are in order
  uint special;         // Not 0: there may be a -0 or a NaN.
  uint crowding;        // an estimate of how many keys share their two top digits with an average one
  uint overflowed;      // Not 0: more keys than fit a tile of the finish do.
  uint tickets[12];     // for each sweep, the tiles taken
  uint digits[];        // for each place and digit, the keys that have it
};

Tally tally_of(Plan plan) { return Tally(part_of(plan, tally_at)); }

shared uint commonest[2];  // how many keys have the most frequent digit of each top place; 0 before a barrier

// Whether sweeps of the two top places promise buckets that fit `finish_tile`. `counts` has this thread's largest of
// each. The finish saves only two sweeps, so that must be all but sure: a crowd shows in both places, and crowds of 16
// all over raise some count there by about 3 sqrt(16 mean). All threads call it; it is a barrier.
bool promises_small_buckets(Tally tally, uvec2 counts, uint count, uint finish_tile) {
  const bool all_vary = tally.varying_places == 15;
  const float crowding = float(tally.crowding);
  atomicMax(commonest[0], counts.x);
  atomicMax(commonest[1], counts.y);
  barrier();
  const float mean = float(count / BUCKETS);
  const float bucket = float(commonest[0]) * float(commonest[1]) / float(count);
  const float largest = max(bucket + 5 * sqrt(bucket), float(finish_tile / 4));
  return all_vary && float(min(commonest[0], commonest[1])) <= mean + 12 * sqrt(mean) &&
         largest <= float(finish_tile / 4 * 3) && crowding <= 1.5 * largest;
}

#endif
