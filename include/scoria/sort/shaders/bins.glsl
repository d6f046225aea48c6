// Sorts a tile in one round, whatever the width of its keys, if they are spread evenly enough.
//
// Each key is summed up in a word, its mark: where it lies in the tile's range, then its index. The marks fall into
// bins by interpolation, in any order, so nothing rests on the order of atomics. That leaves each near its place, and
// a sorting network does the rest. The bins are the counters of rank.glsl.
// The includer defines `distance_of`, from the tile's smallest key, and `key_at`, which loads a key of the tile again.
#ifndef SCORIA_SORT_BINS_GLSL
#define SCORIA_SORT_BINS_GLSL

#include "scoria/sort/shaders/network.glsl"
#include "scoria/sort/shaders/rank.glsl"

// An odd number for each thread, so that the threads walk through different banks.
const uint OWN_BINS = DECOYS < THREADS ? 1 : (DECOYS / THREADS - 1) | 1u;
const uint BINS = OWN_BINS * THREADS;
shared uint fullest_bin;

// The work grows with the square of a crowd, so larger ones are left to radix passes.
const uint BIN_CAPACITY = 160;
const uint TIE_CAPACITY = 24;
shared bool tie_overflowed;

uint index_bits;  // those of a mark that hold the index
uint mark_shift;  // brings the top bit of the keys' range to the top of a word
bool range_is_wide;
uint bin_scale;

Key distance_of(Key key);
Key key_at(uint index);

uint top_word(Key distance) {
  if (!KEY_IS_WIDE) return distance.x << mark_shift;
  return (range_is_wide ? distance.y : distance.x) << mark_shift |
         (range_is_wide ? distance.x : 0u) >> 1 >> (31 - mark_shift);
}

// Whether a mark holds all of its key's distance.
bool marks_are_exact() { return !range_is_wide && index_bits >> mark_shift == 0; }
uint distance_in(uint mark) { return (mark & ~index_bits) >> mark_shift; }

uint mark_of(uint row) { return (top_word(distance_of(keys[row])) & ~index_bits) | (index_of(row) & index_bits); }

uint bin_of(uint mark) {
  uint bin;
  uint fraction;
  umulExtended(mark, bin_scale, bin, fraction);
  return bin;
}

// Before a barrier.
void clear_bins() {
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) counters[thread * OWN_BINS + k] = 0;
  if (thread == 0) fullest_bin = 0;
  if (thread == 0) tie_overflowed = false;
}

void fit_bins(Key range, bool needs_indices) {
  index_bits = needs_indices ? TILE - 1 : 0;
  range_is_wide = KEY_IS_WIDE && range.y != 0;
  mark_shift = 31 - findMSB(range_is_wide ? range.y : range.x);
  bin_scale = (BINS << 16) / ((top_word(range) >> 16) + 1);
}

// Each bin's size becomes its start. Sets `fullest_bin`, if that matters. Between barriers.
void start_bins() {
  uint sizes[OWN_BINS];
  uint sum = 0;
  uint fullest = 0;
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) {
    sizes[k] = counters[thread * OWN_BINS + k];
    sum += sizes[k];
    fullest = max(fullest, sizes[k]);
  }
  if (network_rounds(fullest) > network_rounds(0)) atomicMax(fullest_bin, fullest);
  uint start = sum_of_earlier_threads(sum);
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) {
    counters[thread * OWN_BINS + k] = start;
    start += sizes[k];
  }
}

bool are_tied(uint mark, uint other) { return (mark ^ other) <= index_bits; }
Key distance_at(uint mark) { return distance_of(key_at(mark & index_bits)); }

// A stable insertion sort by the whole keys. A long tie must be in order already, as equal keys are.
void order_tie(uint first, uint end) {
  Key largest = distance_at(staged[skewed(first)]);
  [[dont_unroll]] for (uint next = first + 1; next < end; ++next) {
    const uint mark = staged[skewed(next)];
    const Key distance = distance_at(mark);
    if (!is_less(distance, largest)) {
      largest = distance;
      continue;
    }
    if (end - first > TIE_CAPACITY) {
      tie_overflowed = true;
      return;
    }
    uint slot = next;
    [[dont_unroll]] do {
      staged[skewed(slot)] = staged[skewed(slot - 1)];
    } while (--slot > first && is_less(distance, distance_at(staged[skewed(slot - 1)])));
    staged[skewed(slot)] = mark;
  }
}

// Marks that differ only in their indices may stand for different keys. A thread orders the ties that start in its
// run, of which the last may reach into later runs. Ends with a barrier.
void order_ties(uint first) {
  uint ties = 0;  // a bit for each mark that ties with the one before
  uint end = first + RUN;
  if (first < tile_size) {
    uint previous = first == 0 ? ~staged[0] : staged[skewed(first - 1)];
    [[unroll]] for (uint k = 0; k <= RUN; ++k) {
      const uint mark = staged[k < RUN ? skewed(first) + k : skewed(first + k)];
      if (are_tied(mark, previous)) ties |= 1u << k;
      previous = mark;
    }
    ties &= (1u << min(tile_size - first, RUN + 1)) - 1;
    if (ties >> RUN != 0) {
      [[dont_unroll]] while (end < tile_size && are_tied(staged[skewed(end)], previous)) ++end;
    }
  }
  barrier();
  [[dont_unroll]] for (uint starts = ties >> 1 & ~ties; starts != 0; starts &= starts - 1) {
    const uint start = findLSB(starts);
    const uint after = findLSB(~ties & ~1u << start);
    order_tie(first + start, after > RUN ? end : first + after);
  }
  barrier();
}

// Leaves the marks in `slots`, in the stable order of their keys. `range` is the largest distance, and not 0. False if
// the keys are too crowded. Either way a barrier frees `staged` and `counters`.
bool sort_marks(Key range, bool needs_indices) {
  fit_bins(range, needs_indices);
  EACH_KEY(row) atomicAdd(counters[bin_of(mark_of(row))], 1);
  barrier();
  start_bins();
  barrier();
  const uint fullest = fullest_bin;
  if (fullest > BIN_CAPACITY) return false;
  EACH_KEY(row) staged[skewed(atomicAdd(counters[bin_of(mark_of(row))], one))] = mark_of(row);
  sort_nearly_sorted(fullest);
  if (!marks_are_exact()) {
    [[dont_unroll]] for (uint first = 0; first < TILE; first += THREADS * RUN) order_ties(first + thread * RUN);
    if (tie_overflowed) return false;
  }
  EACH_ROW(row) slots[row] = staged[skewed_index_of(row)];
  return true;
}

#endif
