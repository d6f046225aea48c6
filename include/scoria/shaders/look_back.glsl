// The sum of all earlier tiles, found in the same dispatch by decoupled look-back.
//
// No workgroup depends on another's progress: after PATIENCE polls it adds up a silent tile itself. Totals are always
// added from left to right, starting at an inclusive sum, so floats round alike wherever that start happens to be.
// `statuses` come from open_board.
//
// The including shader defines `Sum`, its width SUM_BITS, `plus`, and `Sum recount_share(uint tile)`: what the same
// thread of that tile's workgroup passes to scan_threads, or for integers any share that gives the same total. It also
// says when grouping changes no bit, which is quicker: always if IS_EXACT, and else before a sum that `starts_afresh`.
//
// A kernel that overwrites its input gives `claims`, a zeroed word for each tile, and otherwise null. Its
// recount_share loads with atomics, and where `is_contested` says so, it overwrites with atomics. So no plain access
// ever races. Every memory barrier is in uniform control flow, as older Metal turns one into a workgroup barrier.
#ifndef SCORIA_LOOK_BACK_GLSL
#define SCORIA_LOOK_BACK_GLSL

#include "scoria/shaders/board.glsl"
#include "scoria/shaders/scan_threads.glsl"
#include "scoria/shaders/status.glsl"

layout(constant_id = id_window) const int WINDOW = 32;  // tiles polled at once: FOLD to THREADS, in whole folds
layout(constant_id = id_patience) const uint PATIENCE = 64u;
const int FOLD = 8;

shared Sum window_sums[WINDOW];
shared Sum group_sums[WINDOW / FOLD];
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

void publish_total(Address statuses, uint tile, Sum total) {
  if (THREAD == 0u && !is_null(statuses)) write_status(statuses, tile, OWN_TOTAL, total);
}

// Reads the tiles from `first` on into the window. Before tile `origin`, everything sums to `start`.
void poll_window(Address statuses, int first, int origin, Sum start) {
  if (THREAD == 0u) {
    last_inclusive = -1;
    last_silent = -1;
  }
  barrier();
  const int slot = int(THREAD);
  if (slot < WINDOW) {
    Sum sum = start;
    uint state = first + slot < origin ? INCLUSIVE : SILENT;
    for (uint poll = 0u; poll < PATIENCE && state == SILENT; ++poll) state = read_status(statuses, first + slot, sum);
    window_sums[slot] = sum;
    window_states[slot] = state;
    if (state == INCLUSIVE) atomicMax(last_inclusive, slot);
    if (state == SILENT) atomicMax(last_silent, slot);
  }
  barrier();
}

// Fills in a silent slot. In place, the tile's owner may be overwriting the terms as they are read, or may be done. It
// publishes before it starts, so if it is still silent afterwards they were intact, and if not its own sum is used.
void recount_slot(Address statuses, int first, int slot, Address claims) {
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
    const uint state = read_status(statuses, first + slot, published);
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

// The same in thread 0, but several threads start on it.
Sum fold_in_groups(Sum sum) {
  const int start = last_inclusive;
  const int first = int(THREAD) * FOLD;
  if (first < WINDOW) {
    Sum group = SUM_IDENTITY;
    [[unroll]] for (int i = 0; i < FOLD; ++i) {
      const Sum next = window_sums[first + i];
      group = plus(group, first + i >= start ? next : SUM_IDENTITY);
    }
    group_sums[THREAD] = group;
  }
  barrier();
  if (start >= 0) sum = SUM_IDENTITY;
  if (THREAD == 0u) {
    [[unroll]] for (int group = 0; group < WINDOW / FOLD; ++group) sum = plus(sum, group_sums[group]);
  }
  return sum;
}

// Returns the sum of `start` and the tiles from `origin` up to `tile`, and publishes the inclusive sum. It is also a
// barrier.
Sum look_back(Address statuses, uint origin, uint tile, Sum total, Sum start, Address claims) {
  barrier();
  if (is_null(statuses)) return start;
  Sum sum = SUM_IDENTITY;  // of thread 0
  bool anchored = false;
  for (int first = int(tile) - WINDOW; first < int(tile); first += anchored ? WINDOW : -WINDOW) {
    poll_window(statuses, first, int(origin), start);
    anchored = anchored || last_inclusive >= 0;
    if (anchored) {
      for (int slot = last_silent; slot > last_inclusive; --slot) {
        if (window_states[slot] == SILENT) recount_slot(statuses, first, slot, claims);
      }
      if (IS_EXACT || starts_afresh(window_sums[WINDOW - 1])) {
        sum = fold_in_groups(sum);
      } else if (THREAD == 0u) {
        sum = fold_window(sum);
      }
    }
    barrier();
  }
  if (THREAD == 0u) {
    write_status(statuses, tile, INCLUSIVE, plus(sum, total));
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

// What look_back returned for `tile` in the dispatch before, on the same board. It is also a barrier.
Sum recall(Address board, uint tile, Sum start) {
  barrier();
  if (tile == 0u) return start;
  if (THREAD == 0u) read_status(reopen_board(board), tile - 1u, earlier_sum);
  barrier();
  return earlier_sum;
}

#endif
