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

#include "scoria/detail/sort/shaders/constants.glsl"

layout(constant_id = lanes_id) const uint LANES = 32;
layout(constant_id = verify_subgroups_id) const bool VERIFY_SUBGROUPS = true;
const uint WARPS = THREADS / LANES;

bool trust_subgroups;
uint warp;
uint lane;
uint thread;

// Deals out a constant number of items to the threads.
#define EACH_SHARE(item, count)                                                                                       \
  [[unroll]] for (uint share = 0, item = thread; share < ((count) + THREADS - 1) / THREADS; ++share, item += THREADS) \
  if ((count) % THREADS == 0 || item < (count))

shared uint warp_sums[WARPS];
// For where subgroups fail. With RANKS_BY_COMPARING the includer needs them even on a device whose subgroups do not.
#ifdef RANKS_BY_COMPARING
shared uint thread_sums[THREADS];
#else
shared uint thread_sums[VERIFY_SUBGROUPS ? THREADS : 1];
#endif

// NVIDIA's compiler keeps whatever follows from a thread's index in registers, once it has worked it out, and so runs
// out of them. Adding a 0 that it cannot foresee makes it start afresh.
shared uint zero;
void forget_indices() {
  lane += zero;
  thread += zero;
}

// A barrier must come before `forget_indices`.
void begin_workgroup() {
  if (THREAD == 0) zero = 0;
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

uint sum_of_all_threads;

#ifndef NO_SUBGROUPS
// One step of a butterfly over the lanes. x is the sum of the earlier ones so far, and y that of all.
uvec2 add_across(uvec2 sums, const uint distance) {
  if (distance >= LANES) return sums;
  const uint other = subgroupShuffleXor(sums.y, distance);
  return sums + uvec2((lane & distance) != 0 ? other : 0u, other);
}
#endif

uint sum_of_earlier_lanes(uint value) {
#ifndef NO_SUBGROUPS
  if (trust_subgroups) {
    const uvec2 of_eight = add_across(add_across(add_across(uvec2(0, value), 1), 2), 4);
    return add_across(add_across(add_across(add_across(of_eight, 8), 16), 32), 64).x;
  }
#endif
  thread_sums[thread] = value;
  barrier();
  uint sum = 0;
  [[dont_unroll]] for (uint other = thread - lane; other < thread; ++other) sum += thread_sums[other];
  return sum;
}

// All threads call it, with a barrier between two calls. Sets `sum_of_all_threads`.
uint sum_of_earlier_threads(uint value) {
  uint sum = sum_of_earlier_lanes(value);
  if (lane == LANES - 1) warp_sums[warp] = sum + value;
  barrier();
  uint sums[WARPS];
  [[unroll]] for (uint other = 0; other < WARPS; ++other) sums[other] = warp_sums[other];
  sum_of_all_threads = 0;
  [[unroll]] for (uint other = 0; other < WARPS; ++other) {
    if (other == warp) sum += sum_of_all_threads;
    sum_of_all_threads += sums[other];
  }
  return sum;
}

#endif
