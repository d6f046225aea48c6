// The sum of all earlier tiles, found in the same dispatch by decoupled look-back.
//
// No workgroup depends on another's progress: after PATIENCE polls it adds up a silent tile itself. Totals are always
// added from left to right, starting at an inclusive sum, so floats round alike wherever that start happens to be.
// `board` is null if there is only one tile.
//
// The including shader defines `Sum`, its width SUM_BITS, `plus`, and `Sum recount_share(uint tile)`: what the same
// thread of that tile's workgroup passes to scan_threads, or for integers any share that gives the same total.
#ifndef SCORIA_LOOK_BACK_GLSL
#define SCORIA_LOOK_BACK_GLSL

#include "scoria/shaders/scan_threads.glsl"
#include "scoria/shaders/status.glsl"

layout(constant_id = 3) const int WINDOW = 32;  // tiles polled at once: a multiple of FOLD, at most THREADS
layout(constant_id = 4) const uint PATIENCE = 64u;
layout(constant_id = 5) const bool TICKETS = true;
const int FOLD = 8;

shared uint ticket;
shared Sum window_sums[WINDOW];
shared uint window_states[WINDOW];
shared int last_inclusive;  // slots of the window, or -1
shared int last_silent;
shared Sum earlier_sum;

// Tickets hand out tiles in the order in which workgroups start, so a tile's predecessors are at least running.
uint take_tile(Address board) {
  if (!TICKETS || is_null(board)) return group_index();
  if (THREAD == 0u) ticket = atomicAdd(Board(board).next_ticket, 1u);
  barrier();
  return ticket;
}

void publish_total(Address board, uint tile, Sum total) {
  if (THREAD == 0u && !is_null(board)) write_status(board, tile, OWN_TOTAL, total);
}

// Reads the tiles from `first` on into the window. Before tile 0, everything sums to zero.
void poll_window(Address board, int first) {
  if (THREAD == 0u) {
    last_inclusive = -1;
    last_silent = -1;
  }
  barrier();
  const int slot = int(THREAD);
  if (slot < WINDOW) {
    Sum sum = Sum(0u);
    uint state = first + slot < 0 ? INCLUSIVE : SILENT;
    for (uint poll = 0u; poll < PATIENCE && state == SILENT; ++poll) state = read_status(board, first + slot, sum);
    window_sums[slot] = sum;
    window_states[slot] = state;
    if (state == INCLUSIVE) atomicMax(last_inclusive, slot);
    if (state == SILENT) atomicMax(last_silent, slot);
  }
  barrier();
}

// Fills in a silent slot. In place, the tile's owner may be overwriting the terms as they are read. It publishes
// before it does, so if it is still silent afterwards they were intact, and if not its own sum is used.
void recount_slot(Address board, int first, int slot, bool in_place) {
  Sum sum;
  scan_threads(recount_share(first + slot), sum);
  if (in_place) memoryBarrierBuffer();
  barrier();
  if (THREAD == 0u) {
    Sum published;
    const uint state = in_place ? read_status(board, first + slot, published) : SILENT;
    window_sums[slot] = state == SILENT ? sum : published;
    if (state == INCLUSIVE) last_inclusive = slot;
  }
  barrier();
}

// Continues `sum` to the end of the window, or starts afresh from the window's last inclusive sum.
Sum fold_window(Sum sum) {
  const int start = last_inclusive;
  if (start >= 0) sum = Sum(0u);
  for (int slot = max(start, 0) / FOLD * FOLD; slot < WINDOW; slot += FOLD) {
    [[unroll]] for (int i = 0; i < FOLD; ++i) {
      const Sum next = window_sums[slot + i];
      sum = plus(sum, slot + i >= start ? next : Sum(0u));
    }
  }
  return sum;
}

// Returns the sum of the tiles before `tile` and publishes the inclusive sum. It is also a barrier, and afterwards
// the tile may be overwritten.
Sum look_back(Address board, uint tile, Sum total, bool in_place) {
  barrier();
  if (is_null(board)) return Sum(0u);
  Sum sum = Sum(0u);  // of thread 0
  bool anchored = false;
  for (int first = int(tile) - WINDOW; first < int(tile); first += anchored ? WINDOW : -WINDOW) {
    poll_window(board, first);
    anchored = anchored || last_inclusive >= 0;
    if (anchored) {
      for (int slot = last_silent; slot > last_inclusive; --slot) {
        if (window_states[slot] == SILENT) recount_slot(board, first, slot, in_place);
      }
      if (THREAD == 0u) sum = fold_window(sum);
    }
    barrier();
  }
  if (THREAD == 0u) {
    write_status(board, tile, INCLUSIVE, plus(sum, total));
    if (in_place) memoryBarrierBuffer();
    earlier_sum = sum;
  }
  barrier();
  return earlier_sum;
}

#endif
