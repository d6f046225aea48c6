// The sum of all earlier tiles, found in the same dispatch by decoupled look-back.
//
// No workgroup depends on another's progress: after PATIENCE polls it adds up a silent tile itself. Totals are always
// added from left to right, starting at an inclusive sum, so floats round alike wherever that start happens to be.
// `board` is null if there is only one tile.
//
// The including shader defines `Sum`, its width SUM_BITS, `plus`, and `Sum recount_share(uint tile)`: what the same
// thread of that tile's workgroup passes to scan_threads, or for integers any share that gives the same total.
//
// A kernel that overwrites its input gives `claims`, a zeroed word for each tile, and otherwise null. Its
// recount_share loads with atomics, and where `is_contested` says so, it overwrites with atomics. So no plain access
// ever races. Every memory barrier is in uniform control flow, as older Metal turns one into a workgroup barrier.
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
shared uint other_claims;

// A tile is claimed by those who add it up again, and by its owner once it has published its inclusive sum.
const uint RECOUNTING = 1u;
const uint OVERWRITING = 2u;

// What others had claimed of the tile before. It is also a barrier.
uint claim(Address claims, uint tile, uint purpose) {
  if (THREAD == 0u) other_claims = atomicOr(Words(advance(claims, tile, 4u)).at[0], purpose);
  barrier();
  return other_claims;
}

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

// Reads the tiles from `first` on into the window. Before tile 0, everything sums to `start`.
void poll_window(Address board, int first, Sum start) {
  if (THREAD == 0u) {
    last_inclusive = -1;
    last_silent = -1;
  }
  barrier();
  const int slot = int(THREAD);
  if (slot < WINDOW) {
    Sum sum = start;
    uint state = first + slot < 0 ? INCLUSIVE : SILENT;
    for (uint poll = 0u; poll < PATIENCE && state == SILENT; ++poll) state = read_status(board, first + slot, sum);
    window_sums[slot] = sum;
    window_states[slot] = state;
    if (state == INCLUSIVE) atomicMax(last_inclusive, slot);
    if (state == SILENT) atomicMax(last_silent, slot);
  }
  barrier();
}

// Fills in a silent slot. In place, the tile's owner may be overwriting the terms as they are read, or may be done. It
// publishes before it starts, so if it is still silent afterwards they were intact, and if not its own sum is used.
void recount_slot(Address board, int first, int slot, Address claims) {
  const bool in_place = !is_null(claims);
  Sum sum = SUM_IDENTITY;
  bool is_readable = true;
  if (in_place) is_readable = (claim(claims, first + slot, RECOUNTING) & OVERWRITING) == 0u;
  if (is_readable) scan_threads(recount_share(first + slot), sum);
  if (in_place) memoryBarrierBuffer();
  barrier();
  if (in_place) memoryBarrierBuffer();
  if (THREAD == 0u) {
    Sum published;
    const uint state = read_status(board, first + slot, published);
    const bool is_published = in_place && state != SILENT;
    window_sums[slot] = is_published ? published : sum;
    if (is_published && state == INCLUSIVE) last_inclusive = slot;
  }
  barrier();
}

// Continues `sum` to the end of the window, or starts afresh from the window's last inclusive sum.
Sum fold_window(Sum sum) {
  const int start = last_inclusive;
  if (start >= 0) sum = SUM_IDENTITY;
  for (int slot = max(start, 0) / FOLD * FOLD; slot < WINDOW; slot += FOLD) {
    [[unroll]] for (int i = 0; i < FOLD; ++i) {
      const Sum next = window_sums[slot + i];
      sum = plus(sum, slot + i >= start ? next : SUM_IDENTITY);
    }
  }
  return sum;
}

// Returns the sum of `start` and the tiles before `tile`, and publishes the inclusive sum. It is also a barrier.
Sum look_back(Address board, uint tile, Sum total, Sum start, Address claims) {
  barrier();
  if (is_null(board)) return start;
  Sum sum = SUM_IDENTITY;  // of thread 0
  bool anchored = false;
  for (int first = int(tile) - WINDOW; first < int(tile); first += anchored ? WINDOW : -WINDOW) {
    poll_window(board, first, start);
    anchored = anchored || last_inclusive >= 0;
    if (anchored) {
      for (int slot = last_silent; slot > last_inclusive; --slot) {
        if (window_states[slot] == SILENT) recount_slot(board, first, slot, claims);
      }
      if (THREAD == 0u) sum = fold_window(sum);
    }
    barrier();
  }
  if (THREAD == 0u) {
    write_status(board, tile, INCLUSIVE, plus(sum, total));
    earlier_sum = sum;
  }
  barrier();
  return earlier_sum;
}

// Between look_back and overwriting the tile: whether another workgroup may be reading it. If not, none ever will.
bool is_contested(Address claims, uint tile) {
  if (is_null(claims)) return false;
  memoryBarrierBuffer();
  const bool contested = claim(claims, tile, OVERWRITING) != 0u;
  if (contested) memoryBarrierBuffer();
  return contested;
}

// What look_back returned for `tile` in an earlier dispatch on the same board. It is also a barrier.
Sum recall(Address board, uint tile, Sum start) {
  barrier();
  if (tile == 0u) return start;
  if (THREAD == 0u) read_status(board, tile - 1u, earlier_sum);
  barrier();
  return earlier_sum;
}

#endif
