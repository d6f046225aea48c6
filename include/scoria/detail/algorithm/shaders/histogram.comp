#version 460
// Counts elements by bin. Of even bins, float arithmetic finds an element's unless it lies too near an edge; then, as
// for the caller's edges, keys are compared. A workgroup counts in shared memory if the bins fit, in as many copies as
// do. In device memory a thread adds a run of one bin at once, so equal elements do not queue for one counter.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;  // 16-byte loads a thread, at most 4
layout(constant_id = id_own) const uint SHARED_WORDS = 4096u;  // 0 to count in device memory
layout(constant_id = id_cut) const bool BY_OFFSETS = false;
const bool IN_SHARED = SHARED_WORDS != 0u;
const uint PACKET = 16u / KEY_BYTES;
const uint TILE = THREADS * ITEMS;  // in packets

// Bytes are counted by value, and a workgroup looks up the bins of the 256 values at its end.
const bool BY_VALUE = KEY_BYTES == 1u;

layout(push_constant) uniform Arguments {
  Address source;
  Address edges;
  Address counts;
  Address device_count;
  Address offsets;
  uint capacity;
  uint stretch;     // the elements of a row; BY_OFFSETS, those of a workgroup
  uint rows;        // or segments
  uint parts;       // workgroups a row
  uint row_stride;  // of the counts
  uint bins;        // that an element can reach
  uint is_even;     // then `edges` is a table of ordered keys
  uint copies;      // of the counters in shared memory: a power of two
  // An element's place, in bins, is (x - origin) * scale; for integers, x counts from the least that is in range.
  float origin;
  float scale;
  float certainty;  // how near to a bin's middle a place must be to need no comparison
};

const uint NOWHERE = ~0u;

Key least;
Key greatest;
Address row_counts;

Key edge(uint i) { return load_ordered(edges, i, is_even != 0u); }

void load_range() {
  least = edge(0u);
  greatest = edge(bins);
  if (KIND == FLOATING && is_less(ordered(infinity()), greatest)) greatest = ordered(infinity());
}

bool is_in_range(Key key) { return !(is_less(key, least) || is_less(greatest, key)); }

// A double is cut short, and is 0 or 2^127 beyond the range of floats.
float as_float(Key bits) {
  if (KEY_BYTES == 2u) return unpackHalf2x16(bits.x).x;
  if (KEY_BYTES == 4u) return uintBitsToFloat(bits.x);
  const uint rebased = clamp(bits.y & ~SIGN, 896u << 20u, 1150u << 20u) - (896u << 20u);
  return uintBitsToFloat(bits.y & SIGN | rebased << 3u | bits.x >> 29u);
}

// In bins from the middle of the first. An integer must be in range.
float place_of(Key bits) {
  float x;
  if (KIND == FLOATING) {
    x = as_float(bits);
  } else {
    const Key key = ordered(bits);
    uint borrow;
    x = float(usubBorrow(key.x, least.x, borrow));
    if (KEY_IS_WIDE) x += float(key.y - least.y - borrow) * 4294967296.0;
  }
  precise float from_origin = x - origin;
  return fma(from_origin, scale, -0.5);
}

uint bin_at(float place) { return min(uint(clamp(place, 0.0, 4e9)), bins - 1u); }

// The last bin whose lower edge is not above the element.
uint exact_bin(Key bits) {
  const Key key = ordered(bits);
  if (!is_in_range(key)) return NOWHERE;
  uint bin = 0u;
  uint left = bins;
  if (is_even != 0u) {
    const uint guess = bin_at(place_of(bits));
    const uint after = guess + min(2u, bins - guess);
    const Key lower = edge(guess);
    const Key upper = edge(after);
    if (!is_less(key, lower) && (after == bins || is_less(key, upper))) {
      bin = guess;
      left = after - guess;
    }
  }
  for (; left > 1u; left -= left / 2u) bin += is_less(key, edge(bin + left / 2u)) ? 0u : left / 2u;
  return bin;
}

// Elements that are not counted go to spare counters at the end, which saves a branch.
shared uint counters[SHARED_WORDS + spare_counters];
uint run_bin = 0u;
uint run_length = 0u;

void add_to_counts(uint bin, uint amount) { atomicAdd(Words(advance(row_counts, bin, 4u)).at[0], amount); }

void end_run() {
  if (run_length != 0u) add_to_counts(run_bin, run_length);
  run_length = 0u;
}

void tally_if(bool is_counted, uint counter) {
  if (IN_SHARED) {
    const uint slot = counter * copies + (THREAD & (copies - 1u));
    atomicAdd(counters[is_counted ? slot : SHARED_WORDS + THREAD % spare_counters], 1u);
    return;
  }
  if (!is_counted) return;
  if (counter != run_bin) end_run();
  run_bin = counter;
  ++run_length;
}

void tally_exactly(Address elements, uint index) {
  const Key bits = load_bits(elements, index, KEY_BYTES);
  const uint counter = BY_VALUE ? bits.x : exact_bin(bits);
  tally_if(counter != NOWHERE, counter);
}

// Returns whether that settles the element. A float that is not finite has no bin's number in its bits.
bool tally_quickly(Key bits) {
  if (BY_VALUE) {
    tally_if(true, bits.x);
    return true;
  }
  // Adding this rounds to a whole number, and leaves that in the low bits. Conversions run at an eighth of the speed.
  const float rounder = 12582912.0;
  const float place = place_of(bits);
  precise float rounded = place + rounder;
  precise float off_middle = place - (rounded - rounder);
  const uint bin = floatBitsToUint(rounded) - floatBitsToUint(rounder);
  const bool is_inside = KIND == FLOATING ? bin < bins : is_in_range(ordered(bits));
  const bool is_doubtful = all(bvec2(abs(off_middle) >= certainty, KIND == FLOATING || is_inside));
  tally_if(all(bvec2(is_inside, !is_doubtful)), KIND == FLOATING ? bin : min(bin, bins - 1u));
  return !is_doubtful;
}

void tally_tile(Address packets) {
  uvec4 loaded[ITEMS];
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) loaded[i] = Words4(packets).at[i * THREADS + THREAD];
  uint doubts = 0u;
  if (BY_VALUE || certainty > 0.0) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
        if (!tally_quickly(unpack(loaded[i], j, KEY_BYTES))) doubts |= 1u << (i * PACKET + j) % 32u;
      }
    }
  } else {
    doubts = ~0u >> (32u - ITEMS * PACKET) % 32u;
  }
  for (; doubts != 0u; doubts &= doubts - 1u) {
    const uint item = findLSB(doubts);
    tally_exactly(packets, (item / PACKET * THREADS + THREAD) * PACKET + item % PACKET);
  }
}

// Whole tiles start at a multiple of 16 bytes. All parts share the elements before and after them.
void tally_row(Address row, uint length, uint part) {
  const uint head = min((-row.x & 15u) / KEY_BYTES, length);
  const uint tiles = (length - head) / (TILE * PACKET);
  for (uint tile = part; tile < tiles; tile += parts) tally_tile(advance(row, head + tile * TILE * PACKET, KEY_BYTES));
  const uint in_tiles = tiles * TILE * PACKET;
  for (uint i = part * THREADS + THREAD; i < length - in_tiles; i += parts * THREADS) {
    tally_exactly(row, i < head ? i : i + in_tiles);
  }
  end_run();
}

void publish(uint used) {
  for (uint counter = THREAD; counter < used; counter += THREADS) {
    uint total = 0u;
    // Each thread starts at another copy, and so in another bank.
    for (uint copy = 0u; copy < copies; ++copy) total += counters[counter * copies + ((copy + THREAD) & (copies - 1u))];
    if (total == 0u) continue;
    const uint bin = BY_VALUE ? exact_bin(Key(counter, 0u)) : counter;
    if (bin != NOWHERE) add_to_counts(bin, total);
  }
}

uint used_counters() { return BY_VALUE ? 256u : IN_SHARED ? bins : 0u; }

void count_together(uint row, uint first, uint length, uint part) {
  row_counts = advance(counts, row * row_stride, 4u);
  for (uint i = THREAD; i < used_counters() * copies; i += THREADS) counters[i] = 0u;
  barrier();
  tally_row(advance(source, first, KEY_BYTES), length, part);
  barrier();
  publish(used_counters());
}

void count_part_of_row(uint count) {
  const uint row = group_index() / parts;
  if (row >= rows || row * stretch >= count) return;
  load_range();
  count_together(row, row * stretch, min(stretch, count - row * stretch), group_index() % parts);
}

// The last from `segment` on that starts at or before `index`, or else `segment`.
uint segment_at(uint index, uint segment) {
  for (uint left = rows - segment; left > 1u; left -= left / 2u) {
    if (load_word(offsets, segment + left / 2u) <= index) segment += left / 2u;
  }
  return segment;
}

// How many of the segment's elements lie from `index` up to `end`; 0 unless it holds the first of those.
uint rest_of(uint segment, uint index, uint end) {
  const uint stop = clamp(load_word(offsets, segment + 1u), index, end);
  return load_word(offsets, segment) <= index ? stop - index : 0u;
}

void count_alone(uint index, uint from_segment) {
  const uint segment = segment_at(index, from_segment);
  if (rest_of(segment, index, index + 1u) == 0u) return;
  const uint bin = exact_bin(load_bits(source, index, KEY_BYTES));
  if (bin != NOWHERE) atomicAdd(Words(advance(counts, segment * row_stride + bin, 4u)).at[0], 1u);
}

// Workgroups take equal stretches of the span, whatever the segments' lengths. Where a segment is too short to pay for
// clearing and publishing, each thread takes one element to its segment's counts.
void count_stretch(uint count) {
  if (group_index() >= divide_up(count, stretch)) return;
  load_range();
  uint index = group_index() * stretch;
  const uint end = index + min(stretch, count - index);
  for (uint segment = 0u; index < end;) {
    segment = segment_at(index, segment);
    const uint rest = rest_of(segment, index, end);
    if (rest >= max(THREADS, used_counters())) {
      count_together(segment, index, rest, 0u);
      barrier();
      index += rest;
    } else {
      if (THREAD < end - index) count_alone(index + THREAD, segment);
      index += min(THREADS, end - index);
    }
  }
}

void main() {
  const uint count = element_count(device_count, capacity);
  if (BY_OFFSETS) {
    count_stretch(count);
  } else {
    count_part_of_row(count);
  }
}
