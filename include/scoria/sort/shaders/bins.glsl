// Sorts a tile in one round, whatever the width of its keys, if they are spread evenly enough.
//
// Keys fall by interpolation into at least as many bins as there are keys, in any order. A key's slot is then its bin's
// start plus the number of smaller keys in the bin. Ties go by index, so nothing rests on the order of atomics.
// The includer defines `distance_of`, from the tile's smallest key, and `key_at`, which loads a key of the tile again.
#ifndef SCORIA_SORT_BINS_GLSL
#define SCORIA_SORT_BINS_GLSL

#include "scoria/sort/shaders/tile.glsl"

const uint BIN_CAPACITY = 31;  // Sizes and places in a bin take 5 bits.
shared bool bin_overflowed;    // false at the start

uint bin_count;
uint bin_scale;
uint bin_shift;     // brings the top bit of the keys' range to the top
bool marks_decide;  // whether different keys of a bin always have different marks

Key distance_of(Key key);
Key key_at(uint index);

// In `staged`, skewed so that threads that each walk a run of bins use different banks.
uint bin_word(uint bin) { return bin + bin / 32; }

uint top_word(Key distance) {
  if (!KEY_IS_WIDE) return distance.x << bin_shift;
  if (bin_shift >= 32) return distance.x << (bin_shift - 32);
  return distance.y << bin_shift | distance.x >> 1 >> (31 - bin_shift);
}

// Before a barrier.
void clear_bins() {
  bin_count = max(2u << findMSB(max(tile_size, 2u) - 1), THREADS);
  for (uint word = thread; word < bin_word(bin_count); word += THREADS) staged[word] = 0;
}

// The scale is at least the number of bins, so a mark has room for an index below the bits that tell keys apart.
void fit_bins(Key range) {
  bin_shift = KEY_IS_WIDE && range.y != 0 ? 31 - findMSB(range.y) : 32 * KEY_WORDS - 1 - findMSB(range.x);
  bin_scale = (bin_count << 16) / ((top_word(range) >> 16) + 1);
  marks_decide = !KEY_IS_WIDE || range.y == 0;
}

// The key's bin, and the mark that orders it there: how far into the bin it lies, then its index.
uint bin_of(uint row, out uint mark) {
  uint bin;
  umulExtended(top_word(distance_of(keys[row])), bin_scale, bin, mark);
  mark = (mark & ~(bin_count - 1)) | index_of(row);
  return bin;
}

// Each bin's size becomes its start and size. Between barriers.
void start_bins() {
  const uint each = bin_count / THREADS;
  uint sum = 0;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) {
    if (k < each) sum += staged[bin_word(thread * each) + k];
  }
  uint start = sum_of_earlier_threads(sum) << 10;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) {
    if (k < each) {
      const uint size = staged[bin_word(thread * each) + k];
      staged[bin_word(thread * each) + k] = start + (size << 5);
      start += size << 10;
    }
  }
}

uint smaller_by_keys(uint mark, uint start, uint size) {
  uint smaller = 0;
  [[dont_unroll]] for (uint k = 0; k < size; ++k) {
    const uint other = staged[start + k];
    bool before = other < mark;
    if (other != mark && (other ^ mark) < bin_count) {
      const Key mine = distance_of(key_at(mark & (bin_count - 1)));
      const Key theirs = distance_of(key_at(other & (bin_count - 1)));
      if (mine != theirs) before = is_less(theirs, mine);
    }
    smaller += uint(before);
  }
  return smaller;
}

// Few bins hold more than four keys.
uint smaller_in_bin(uint mark, uint start, uint size) {
  uint smaller = 0;
  uint close = 0;  // marks that differ from this one in their index alone, or not at all
  [[unroll]] for (uint k = 0; k < 4; ++k) {
    const uint other = max(k, 1u) < size ? staged[start + k] : ~0u;
    smaller += uint(other < mark);
    close += uint((other ^ mark) < bin_count);
  }
  [[dont_unroll]] for (uint k = 4; k < size; ++k) {
    const uint other = staged[start + k];
    smaller += uint(other < mark);
    close += uint((other ^ mark) < bin_count);
  }
  return !marks_decide && close > 1 && size > 1 ? smaller_by_keys(mark, start, size) : smaller;
}

// `range` is the largest distance, and not 0. False if a bin is too full. Either way `staged` is free afterwards.
bool place_by_bins(Key range) {
  fit_bins(range);
  uint places[ROWS];  // the bin's start and size, and the key's place in it
  uint mark;
  uint fullest = 0;
  EACH_KEY(row) places[row] = atomicAdd(staged[bin_word(bin_of(row, mark))], 1);
  EACH_KEY(row) fullest = max(fullest, places[row]);
  if (fullest >= BIN_CAPACITY) bin_overflowed = true;
  barrier();
  if (bin_overflowed) return false;
  start_bins();
  barrier();
  EACH_KEY(row) places[row] += staged[bin_word(bin_of(row, mark))];
  barrier();
  EACH_KEY(row) {
    bin_of(row, mark);
    if ((places[row] >> 5 & 31u) > 1) staged[(places[row] >> 10) + (places[row] & 31u)] = mark;
  }
  barrier();
  clear_slots();
  EACH_KEY(row) {
    bin_of(row, mark);
    add_to_slot(row, (places[row] >> 10) + smaller_in_bin(mark, places[row] >> 10, places[row] >> 5 & 31u));
  }
  barrier();
  return true;
}

#endif
