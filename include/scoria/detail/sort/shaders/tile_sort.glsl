// Sorts a tile stably, whatever the width and spread of its keys. THREADS and ROWS are powers of two.
//
// Each key is summed up in a word, its mark: the top bits of its distance from the smallest, then its index. The marks
// fall into bins by interpolation, in any order, which leaves each near its place, and a network does the rest. Keys
// whose marks tie get new marks, of the tie's number, their next bits and their index, until no tie is left.
#ifndef SCORIA_SORT_TILE_SORT_GLSL
#define SCORIA_SORT_TILE_SORT_GLSL

#include "scoria/detail/sort/shaders/network.glsl"
#include "scoria/detail/sort/shaders/range.glsl"

const uint INDEX = TILE - 1;  // the bits of a mark that hold it

int unsorted_bits;  // The marks in `staged` are in the order of the distances, but for this many low bits.

// The 32 highest of a distance's unsorted bits.
uint next_bits(Key distance) {
  return KEY_IS_WIDE ? shift_up(distance, 64 - unsorted_bits).y : distance.x << (32 - unsorted_bits);
}

// Bins. Each thread has an odd number, so that the threads walk through different banks. After them comes the end of
// the last, and a word for each lane whose row has no key.

#ifdef BINS_APART
const uint OWN_BINS = ROWS / 4 | 1u;
#else
const uint OWN_BINS = ROWS < 4 ? 1 : ROWS / 2 - 1;
#endif
const uint BINS = OWN_BINS * THREADS;
shared uint fullest_bin;

// They lie in `staged`, unless the includer would rather spend shared memory than registers.
#ifdef BINS_APART
shared uint bins[BINS + 33];
#else
#define bins staged
#endif

// Before a barrier.
void clear_bins() {
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) bins[thread * OWN_BINS + k] = 0;
  if (thread < 32) bins[BINS + 1 + thread] = 0;
  if (thread == 0) fullest_bin = 0;
}

// Each bin's size becomes its start. Sets `fullest_bin`, if that matters. Has a barrier at each end.
void start_bins() {
  barrier();
  uint sizes[OWN_BINS];
  uint sum = 0;
  uint fullest = 0;
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) {
    sizes[k] = bins[thread * OWN_BINS + k];
    sum += sizes[k];
    fullest = max(fullest, sizes[k]);
  }
  if (rounds_for(fullest) > rounds_for(0)) atomicMax(fullest_bin, fullest);
  uint start = sum_of_earlier_threads(sum);
  [[unroll]] for (uint k = 0; k < OWN_BINS; ++k) {
    bins[thread * OWN_BINS + k] = start;
    start += sizes[k];
  }
  if (thread == THREADS - 1) bins[BINS] = start;
  barrier();
}

// What spreads the words up to `largest` over the bins. A little low, whatever the rounding.
uint scale_for(uint largest) { return uint(float(BINS << 16) / float((largest >> 16) + 2)); }

// The bin, and how far into it.
uvec2 interpolate(uint word, uint scale) {
  uvec2 place;
  umulExtended(word, scale, place.x, place.y);
  return place;
}

// Leaves the bin in the high half of the row's slot, and a rank within it in the low.
void enter_bin(Sort sort, uint row, uint word, uint scale) {
  const uint bin = has_key(row) ? interpolate(word, scale).x : BINS + 1 + thread % 32;
  slots[row] = (bin << 16) + atomicAdd(bins[bin], 1 + opaque_zero(sort));
}

const uint CROWDED_BIN = 48;
uint marks[ROWS];
uint largest_mark;

// The bins' starts tell about where each mark belongs. New bins share those places out evenly.
void refine_bins(Sort sort, uint scale) {
  forget_indices();
  scale += zero;
  EACH_USED_ROW(row) {
    const uvec2 place = interpolate(marks[row], scale);
    const uint start = bins[place.x];
    slots[row] = (start << 16) + (place.y >> 16) * (bins[place.x + 1] - start);
  }
  barrier();
  clear_bins();
  barrier();
  scale = scale_for(tile_size << 16);
  EACH_USED_ROW(row) enter_bin(sort, row, slots[row], scale);
  start_bins();
}

// The first marks. `index` is INDEX, or 0 for marks without.
void make_marks(Key range, uint index) {
  unsorted_bits = int(max(bit_length(range), 1u));
  largest_mark = next_bits(range);
  if (KEY_IS_WIDE) forget_indices();
  EACH_NUMBER(marks[row] = (next_bits(subtract(number, smallest)) & ~index) | (index_of(row) & index));
  unsorted_bits -= 32 - bitCount(index);
}

// From `slots`, which hold marks without an index.
void marks_to_keys(Sort sort, Key range) {
  EACH_ROW(row) {
    const uint number = smallest.x + (slots[row] >> 32 - max(bit_length(range), 1u));
    keys[row] = Key((number ^ sort.flip.x) & sort.mask.x, 0);
    if (KEY_IS_FLOAT) keys[row] = mirror_negative(keys[row]);
  }
}

// Stages the marks bin by bin, and returns the size of the fullest. The bins must be clear.
uint stage_in_bins(Sort sort) {
  const uint scale = scale_for(largest_mark);
  EACH_USED_ROW(row) enter_bin(sort, row, marks[row], scale);
  start_bins();
#ifndef BINS_APART
  if (fullest_bin > CROWDED_BIN) refine_bins(sort, scale);
#endif
  EACH_USED_ROW(row) slots[row] = (slots[row] & 0xFFFFu) + bins[slots[row] >> 16];
#ifndef BINS_APART
  barrier();
#endif
  forget_indices();
  EACH_USED_ROW(row) if (has_key(row)) staged[skewed(slots[row])] = marks[row];
  return fullest_bin;
}

// Ties. Here a thread has ROWS consecutive slots, and `heads` has a bit for each that starts a tie, if only of one key.

#define EACH_OWN_SLOT(k) [[unroll]] for (uint k = 0; k < ROWS; ++k)
const uint OWN_SLOTS = ~0u >> (32 - ROWS);

uint heads;
shared uint tie_findings[3];  // whether there are ties; the bits in which tied keys differ; whether some are unordered

uint own_slot(uint k) { return skewed(thread * ROWS) + k; }
uint slot_before() { return skewed(max(thread * ROWS, 1u) - 1); }
uint own_keys() {
  return tile_size >= (thread + 1) * ROWS ? OWN_SLOTS : (1u << tile_size - min(tile_size, thread * ROWS)) - 1;
}

// Reads the marks' indices into `slots`, and returns that of the slot before.
uint find_heads() {
  const uint before = staged[slot_before()];
  uint previous = before;
  EACH_OWN_SLOT(k) {
    const uint mark = staged[own_slot(k)];
    heads |= (mark ^ previous) > INDEX ? 1u << k : 0u;
    previous = mark;
    slots[k] = mark & INDEX;
  }
  heads |= ~own_keys();
  return before & INDEX;
}

// Stages new marks, and returns a guess at the longest tie; 0 if there is no need to sort them. Starts with a barrier.
uint mark_ties(uint index_before) {
  EACH_NUMBER(staged[skewed_row(thread, row)] = next_bits(subtract(number, smallest)));
  barrier();
  uint bits[ROWS];
  uint previous = staged[skewed(index_before)];
  uint differing = 0;
  uint unlike = 0;
  bool falls = false;
  EACH_OWN_SLOT(k) {
    bits[k] = staged[skewed(slots[k])];
    previous = (heads >> k & 1u) != 0 ? bits[k] : previous;
    differing |= bits[k] ^ previous;
    unlike |= bits[k] != previous ? 1u << k : 0u;
    falls = falls || bits[k] < previous;
    previous = bits[k];
  }
  if (differing != 0) atomicOr(tie_findings[1], differing);
  if (falls) tie_findings[2] = 1;
  uint tie = sum_of_earlier_threads(bitCount(heads & own_keys())) - 1;

  const bool in_order = tie_findings[2] == 0;
  const uint alike = in_order ? 0 : 31 - findMSB(tie_findings[1]);
  const uint tie_bits = max(log2_up(sum_of_all_threads), 1u);
  EACH_OWN_SLOT(k) {
    tie += heads >> k & 1u;
    staged[own_slot(k)] = tie << (32 - tie_bits) | (bits[k] << alike >> tie_bits & ~INDEX) | slots[k];
  }
  largest_mark = (sum_of_all_threads << (32 - tie_bits)) - 1;
  if (in_order) heads |= unlike;
  unsorted_bits -= in_order ? 32 : int(min(alike + 32 - tie_bits - bitCount(INDEX), 32u));
  return in_order ? 0 : divide_up(tile_size, sum_of_all_threads);
}

const uint LONG_TIE = 40;  // Ties that are longer on average go through the bins again.

// From `marks` and clear bins if `by_bins`, else from staged marks that are in order. Leaves the marks staged in the
// order of their keys, after a barrier.
void sort_marks(Sort sort, bool by_bins) {
  const uint first_bit = first_bit(sort);
  if (thread == 0) heads |= 1;
  [[dont_unroll]] for (uint longest = 0;;) {
    if (by_bins) longest = max(stage_in_bins(sort), 1u);
    forget_indices();
    if (longest != 0) sort_staged(longest, by_bins);
    if (thread < 3 && unsorted_bits > int(first_bit)) tie_findings[thread] = 0;
    if (longest == 0 || unsorted_bits > int(first_bit)) barrier();
    if (unsorted_bits <= int(first_bit)) return;
    forget_indices();
    const uint index_before = find_heads();
    if (heads != ~0u) tie_findings[0] = 1;
    barrier();
    if (tie_findings[0] == 0) return;
    longest = mark_ties(index_before);
    barrier();
    by_bins = longest > LONG_TIE;
    EACH_ROW(row) marks[row] = 0;
    if (!by_bins) continue;
    EACH_ROW(row) marks[row] = staged[skewed_row(thread, row)];
    barrier();
    clear_bins();
    barrier();
  }
}

#endif
