// A workgroup as a row of warps, and sums over it. A warp is a subgroup where those can be trusted, and otherwise just
// LANES neighbouring threads. With NO_SUBGROUPS no subgroup operation is compiled at all.
//
// Subgroup arithmetic is made of shuffles: NVIDIA's driver 580 turns subgroupAdd into a call, and now and then guards
// that with the wrong predicate.
#ifndef SCORIA_SORT_WORKGROUP_GLSL
#define SCORIA_SORT_WORKGROUP_GLSL

#ifndef NO_SUBGROUPS
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#endif

#include "scoria/sort/shaders/constants.glsl"

layout(constant_id = 5) const uint LANES = 32;
layout(constant_id = 6) const bool VERIFY_SUBGROUPS = true;
const uint WARPS = THREADS / LANES;

bool trust_subgroups;
uint warp;
uint lane;
uint thread;

shared uint warp_sums[WARPS];
shared uint thread_sums[VERIFY_SUBGROUPS ? THREADS : 1];

void begin_workgroup() {
  trust_subgroups = false;
  warp = THREAD / LANES;
  lane = THREAD % LANES;
#ifndef NO_SUBGROUPS
  // Some drivers run other subgroups than they report.
  trust_subgroups = !VERIFY_SUBGROUPS || (gl_SubgroupSize == LANES && gl_NumSubgroups == WARPS &&
                                          subgroupBallotBitCount(subgroupBallot(true)) == LANES);
  if (trust_subgroups) {
    warp = gl_SubgroupID;
    lane = gl_SubgroupInvocationID;
  }
#endif
  thread = warp * LANES + lane;
}

#ifndef NO_SUBGROUPS
uint add_lane_below(uint value, const uint distance) {
  if (distance >= LANES) return value;
  const uint lower = subgroupShuffle(value, (lane - distance) % LANES);
  return lane >= distance ? value + lower : value;
}
#endif

uint sum_of_earlier_lanes(uint value) {
#ifndef NO_SUBGROUPS
  if (trust_subgroups) {
    uint sum = value;
    sum = add_lane_below(add_lane_below(add_lane_below(add_lane_below(sum, 1), 2), 4), 8);
    sum = add_lane_below(add_lane_below(add_lane_below(sum, 16), 32), 64);
    return sum - value;
  }
#endif
  thread_sums[thread] = value;
  barrier();
  uint sum = 0;
  [[dont_unroll]] for (uint other = thread - lane; other < thread; ++other) sum += thread_sums[other];
  return sum;
}

// All threads call it, with a barrier between two calls.
uint sum_of_earlier_threads(uint value) {
  uint sum = sum_of_earlier_lanes(value);
  if (lane == LANES - 1) warp_sums[warp] = sum + value;
  barrier();
  uint sums[WARPS];
  [[unroll]] for (uint other = 0; other < WARPS; ++other) sums[other] = warp_sums[other];
  [[unroll]] for (uint other = 0; other < WARPS; ++other) sum += other < warp ? sums[other] : 0u;
  return sum;
}

#endif
