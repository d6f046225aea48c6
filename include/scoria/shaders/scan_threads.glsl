// A prefix sum over the workgroup's threads, through shared memory and without subgroup operations.
// The including shader defines the type `Sum` and `Sum plus(Sum, Sum)`.
#ifndef SCORIA_SCAN_THREADS_GLSL
#define SCORIA_SCAN_THREADS_GLSL

#include "scoria/shaders/group.glsl"

// The threads' sums in rows of ROW, each followed by its total.
const uint ROW = THREADS > 256u ? 32u : 16u;
const uint ROWS = THREADS / ROW;
shared Sum thread_sums[ROWS * (ROW + 1u)];

// Loads come in batches, as a compiler will not move one above a store to shared memory.
void scan_row(uint first) {
  Sum sum = Sum(0u);
  [[unroll]] for (uint batch = 0u; batch < ROW; batch += 8u) {
    Sum terms[8];
    [[unroll]] for (uint i = 0u; i < 8u; ++i) terms[i] = thread_sums[first + batch + i];
    [[unroll]] for (uint i = 0u; i < 8u; ++i) {
      thread_sums[first + batch + i] = sum;
      sum = plus(sum, terms[i]);
    }
  }
  thread_sums[first + ROW] = sum;
}

// The sum of `own` over the threads before this one, and in `total` over all threads. Calls need a barrier between.
Sum scan_threads(Sum own, out Sum total) {
  const uint row = THREAD / ROW;
  thread_sums[THREAD + row] = own;
  barrier();
  if (THREAD < ROWS) scan_row(THREAD * (ROW + 1u));
  barrier();
  Sum before = Sum(0u);
  total = Sum(0u);
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (r == row) before = total;
    total = plus(total, thread_sums[r * (ROW + 1u) + ROW]);
  }
  return plus(before, thread_sums[THREAD + row]);
}

#endif
