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
  return (marks_decide ? distance.x : distance.y) << bin_shift |
         (marks_decide ? 0u : distance.x) >> 1 >> (31 - bin_shift);
}

// Before a barrier.
void clear_bins() {
  bin_count = max(2u << findMSB(max(tile_size, 2u) - 1), THREADS);
  for (uint word = thread; word < bin_word(bin_count); word += THREADS) staged[word] = 0;
}

// The scale is at least the number of bins, so a mark has room for an index below the bits that tell keys apart.
void fit_bins(Key range) {
  marks_decide = !KEY_IS_WIDE || range.y == 0;
  bin_shift = 31 - findMSB(marks_decide ? range.x : range.y);
  bin_scale = (bin_count << 16) / ((top_word(range) >> 16) + 1);
}

// Each bin's size becomes its start and size. Between barriers.
void start_bins() {
  const uint each = bin_count / THREADS;
  const uint first = bin_word(thread * each);
  uint sizes[ROWS];
  uint sum = 0;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) sizes[k] = k < each ? staged[first + k] : 0u;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) sum += sizes[k];
  uint start = sum_of_earlier_threads(sum) << 10;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) {
    if (k < each) staged[first + k] = start + (sizes[k] << 5);
    start += sizes[k] << 10;
  }
}

uint smaller_by_keys(uint mark, uint start, uint size) {
  uint smaller = 0;
  [[dont_unroll]] for (uint k = 0; k < size; ++k) {
    const uint other = staged[start + k];
    bool before = other < mark;
    if (!marks_decide && other != mark && (other ^ mark) < bin_count) {
      const Key mine = distance_of(key_at(mark & (bin_count - 1)));
      const Key theirs = distance_of(key_at(other & (bin_count - 1)));
      if (mine != theirs) before = is_less(theirs, mine);
    }
    smaller += uint(before);
  }
  return smaller;
}

// Few bins hold more than four keys. False for those, and where marks may not decide.
bool count_smaller_marks(uint mark, uint start, uint size, out uint smaller) {
  // A mark's index only matters among marks that are otherwise equal, so counting against the lowest and the highest
  // such mark shows whether there is another.
  const uint lowest = marks_decide ? mark : mark & ~(bin_count - 1);
  const uint highest = marks_decide ? mark : mark | (bin_count - 1);
  uint up_to = 0;
  smaller = 0;
  [[unroll]] for (uint k = 0; k < 4; ++k) {
    const uint loaded = staged[start + k];
    const uint other = k == 0 || k < size ? loaded : ~0u;
    if (other < lowest) ++smaller;
    if (KEY_IS_WIDE && other <= highest) ++up_to;
  }
  return size <= 4 && (!KEY_IS_WIDE || up_to == smaller + 1);
}

// `range` is the largest distance, and not 0. False if a bin is too full. Either way `staged` is free afterwards.
bool place_by_bins(Key range) {
  fit_bins(range);
  uint marks[ROWS];   // what orders a key in its bin: how far into the bin it lies, then its index
  uint places[ROWS];  // the bin's word, later its start and size, and below that the key's place in it
  uint fullest = 0;
  EACH_ROW(row) {
    uint bin;
    umulExtended(top_word(distance_of(keys[row])), bin_scale, bin, marks[row]);
    marks[row] = (marks[row] & ~(bin_count - 1)) | index_of(row);
    // A row without a key adds nothing, in a bank of its own. A branch would cost more.
    const uint place = atomicAdd(staged[holds(row) ? bin_word(bin) : lane], holds(row) ? one : 0u);
    places[row] = bin_word(bin) * 0x10000u + place;
  }
  EACH_ROW(row) fullest |= places[row] + 1;
  if ((fullest & 0xFFFFu) > BIN_CAPACITY) bin_overflowed = true;
  barrier();
  if (bin_overflowed) return false;
  start_bins();
  barrier();
  EACH_ROW(row) places[row] = (places[row] & 31u) + staged[places[row] >> 16];
  barrier();
  EACH_KEY(row) staged[(places[row] >> 10) + (places[row] & 31u)] = marks[row];
  barrier();
  uint unsure = 0;  // a bit for each row
  EACH_ROW(row) {
    uint smaller;
    const bool sure = count_smaller_marks(marks[row], places[row] >> 10, places[row] >> 5 & 31u, smaller);
    slots[row] = (places[row] >> 10) + (sure ? smaller : 0u);
    unsure |= uint(!sure && holds(row)) << row;
  }
  EACH_ROW(row) if ((unsure >> row & 1u) != 0) {
    slots[row] += smaller_by_keys(marks[row], places[row] >> 10, places[row] >> 5 & 31u);
  }
  barrier();
  return true;
}

#endif
