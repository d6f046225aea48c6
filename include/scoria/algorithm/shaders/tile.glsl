// Prefix sums within one tile of THREADS x ITEMS terms, through shared memory and without subgroup operations.
// The including shader defines the type `Sum`, its width SUM_BITS, `Sum plus(Sum, Sum)` and `Sum term(uint index)`.
#ifndef SCORIA_TILE_GLSL
#define SCORIA_TILE_GLSL

#include "scoria/algorithm/shaders/group.glsl"

layout(constant_id = 2) const uint ITEMS = 7u;  // odd, so that neighbouring threads use different banks
const uint TILE = THREADS * ITEMS;

// After scan_tile, running[k] is the sum of the tile's first k terms.
shared Sum running[TILE + 1u];

// The threads' sums in rows of ROW, each followed by its total.
const uint ROW = 16u;
const uint ROWS = THREADS / ROW;
shared Sum thread_sums[ROWS * (ROW + 1u)];

// The sum of `own` over the threads before this one, and in `total` over all threads.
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

// Copies `length` terms, at least one, to shared memory. The index is clamped rather than tested, so that all of a
// thread's loads are in flight together.
void load_tile(uint first, uint length) {
  Sum terms[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) terms[i] = term(first + min(i * THREADS + THREAD, length - 1u));
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint k = i * THREADS + THREAD;
    running[k + 1u] = k < length ? terms[i] : Sum(0u);
  }
  barrier();
}

// The sum of the loaded terms before this thread's ITEMS neighbouring ones, and in `total` of the whole tile.
Sum sum_tile(out Sum total) {
  Sum own = Sum(0u);
  [[unroll]] for (uint i = 1u; i <= ITEMS; ++i) own = plus(own, running[THREAD * ITEMS + i]);
  return scan_threads(own, total);
}

// Turns the loaded terms into running sums, given the result of sum_tile.
void scan_tile(Sum before) {
  if (THREAD == 0u) running[0] = Sum(0u);
  [[unroll]] for (uint i = 1u; i <= ITEMS; ++i) {
    before = plus(before, running[THREAD * ITEMS + i]);
    running[THREAD * ITEMS + i] = before;
  }
  barrier();
}

// The total of another, full tile, added in the same order as its owner adds it.
Sum recount_tile(uint tile) {
  Sum own = Sum(0u);
  for (uint i = 0u; i < ITEMS; ++i) own = plus(own, term(tile * TILE + THREAD * ITEMS + i));
  Sum total;
  scan_threads(own, total);
  return total;
}

#endif
