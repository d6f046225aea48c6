// A prefix sum over the workgroup's threads, through shared memory and without subgroup operations.
// The including shader defines the type `Sum` and `Sum plus(Sum, Sum)`, which need not commute, and SUM_IDENTITY if
// that is not `Sum(0u)`.
#ifndef SCORIA_SCAN_THREADS_GLSL
#define SCORIA_SCAN_THREADS_GLSL

#include "scoria/shaders/group.glsl"

#ifndef SUM_IDENTITY
#define SUM_IDENTITY Sum(0u)
#endif

// The threads' sums in rows of ROW, each followed by its total.
const uint ROW = THREADS > 256u ? 32u : 16u;
const uint ROWS = THREADS / ROW;
shared Sum thread_sums[ROWS * (ROW + 1u)];

// Loads come in batches, as a compiler will not move one above a store to shared memory.
void scan_row(uint first) {
  Sum sum = SUM_IDENTITY;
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

// After scan_threads: the part of its result that comes from this thread's own row.
Sum sum_before_in_row() { return thread_sums[THREAD + THREAD / ROW]; }

// The sum of `own` over the threads before this one, and in `total` over all threads. Calls need a barrier between.
Sum scan_threads(Sum own, out Sum total) {
  const uint row = THREAD / ROW;
  thread_sums[THREAD + row] = own;
  barrier();
  if (THREAD < ROWS) scan_row(THREAD * (ROW + 1u));
  barrier();
  Sum before = SUM_IDENTITY;
  total = SUM_IDENTITY;
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    if (r == row) before = total;
    total = plus(total, thread_sums[r * (ROW + 1u) + ROW]);
  }
  return plus(before, sum_before_in_row());
}

#endif
