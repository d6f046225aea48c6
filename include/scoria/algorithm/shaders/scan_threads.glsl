// A prefix sum over the workgroup's threads, through shared memory and without subgroup operations.
// The including shader defines the type `Sum` and `Sum plus(Sum, Sum)`.
#ifndef SCORIA_SCAN_THREADS_GLSL
#define SCORIA_SCAN_THREADS_GLSL

#include "scoria/algorithm/shaders/group.glsl"

// The threads' sums in rows of ROW, each followed by its total.
const uint ROW = THREADS > 256u ? 32u : 16u;
const uint ROWS = THREADS / ROW;
shared Sum thread_sums[ROWS * (ROW + 1u)];

// The sum of `own` over the threads before this one, and in `total` over all threads. Calls need a barrier between.
Sum scan_threads(Sum own, out Sum total) {
  const uint row = THREAD / ROW;
  thread_sums[THREAD + row] = own;
  barrier();
  if (THREAD < ROWS) {
    const uint first = THREAD * (ROW + 1u);
    Sum sum = Sum(0u);
    [[unroll]] for (uint i = 0u; i < ROW; ++i) {
      const Sum next = thread_sums[first + i];
      thread_sums[first + i] = sum;
      sum = plus(sum, next);
    }
    thread_sums[first + ROW] = sum;
  }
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
