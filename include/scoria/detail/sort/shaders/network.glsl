// Sorts the `tile_size` words in `staged`, which are skewed, by comparing them in registers, 16 to a thread.
#ifndef SCORIA_SORT_NETWORK_GLSL
#define SCORIA_SORT_NETWORK_GLSL

#include "scoria/detail/sort/shaders/tile.glsl"

const uint RUN = 16;
const uint HALF_RUN = RUN / 2;
#define EACH_OF_RUN(k) [[unroll]] for (uint k = 0; k < RUN; ++k)

uint run_words[RUN];

void order_pair(const uint low, const uint high) {
  const uint smaller = min(run_words[low], run_words[high]);
  run_words[high] = max(run_words[low], run_words[high]);
  run_words[low] = smaller;
}

// One step of Batcher's odd-even merge of sorted blocks of `block` words in pairs.
void exchange(const uint block, const uint distance) {
  EACH_OF_RUN(low) {
    const uint high = (low + distance) % RUN;
    if (low < high && low / (2 * block) == high / (2 * block) && ((low & distance) == 0) == (distance == block)) {
      order_pair(low, high);
    }
  }
}

void sort_halves() {
  exchange(1, 1);
  exchange(2, 2);
  exchange(2, 1);
  exchange(4, 4);
  exchange(4, 2);
  exchange(4, 1);
}

void merge_halves() {
  exchange(8, 8);
  exchange(8, 4);
  exchange(8, 2);
  exchange(8, 1);
}

// Words that are in order but for short stretches
//
// Each thread sorts a run. Further rounds merge the two halves of runs that lie half a run from those before, which is
// an odd-even transposition sort of the halves.

// Stretches up to this long are sorted faster that way.
const uint SHORT_STRETCH = 100;

// As many as there are half runs that a stretch of this length can touch, and at least two.
uint rounds_for(uint stretch) { return max((stretch + 2 * HALF_RUN - 2) / HALF_RUN, 2u); }

shared uint last_busy[2];  // of the even rounds, and of the odd

// False if there was nothing to do.
bool sort_run(uint first, bool halves_are_sorted) {
  const uvec2 halves = uvec2(skewed(first), skewed(first + HALF_RUN));
  if (halves_are_sorted && staged[halves.x + HALF_RUN - 1] <= staged[halves.y]) return false;
  EACH_OF_RUN(k) run_words[k] = staged[halves[k / HALF_RUN] + k % HALF_RUN];
  if (!halves_are_sorted) sort_halves();
  merge_halves();
  EACH_OF_RUN(k) staged[halves[k / HALF_RUN] + k % HALF_RUN] = run_words[k];
  return true;
}

// Whether a round found the words in order. Has a barrier at each end.
bool sort_stretches(uint rounds) {
  if (thread < RUN) staged[skewed(tile_size + thread)] = ~0u;
  if (thread < 2) last_busy[thread] = 0;
  barrier();
  [[dont_unroll]] for (uint round = 0; round < rounds; ++round) {
    [[dont_unroll]] for (uint first = thread * RUN + round % 2 * HALF_RUN; first < tile_size; first += THREADS * RUN) {
      if (sort_run(first, round != 0)) last_busy[round % 2] = round;
    }
    barrier();
    if (last_busy[round % 2] < round) return true;
  }
  return false;
}

// Any words: Batcher's bitonic sort
//
// A thread holds the 16 words whose slots differ in four bits, and so takes four steps between two barriers. Blocks
// that are to fall hold their words' complements.

// The steps of a merge of blocks of 2^level that compare across the four bits from `low` up.
void merge_bits(const uint low, uint level, uint size) {
  const uint spanned = max(size, RUN << low);
  // A last group of bits that would reach past the tile moves down.
  const uint shift = min(low, findMSB(TILE) - 4);
  [[dont_unroll]] for (uint part = thread; part < min(spanned, TILE) / RUN; part += THREADS) {
    // So that the two halves of a warp use different banks.
    const uint own =
        shift == 4 && spanned >= 1024 && TILE >= 1024 ? (part & ~48u) | (part & 16u) << 1 | (part & 32u) >> 1 : part;
    const uint first = (own >> shift << shift) * RUN + own % (1u << shift);
    EACH_OF_RUN(k) run_words[k] = staged[skewed(first) + skewed(k << shift)];
    [[unroll]] for (uint step = 0; step < 4; ++step) {
      const uint bit = 3 - step;
      if (shift + bit >= low && (low == 0 || shift + bit < level)) {
        EACH_OF_RUN(k) if ((k >> bit & 1u) == 0) order_pair(k, k + (1u << bit));
      }
    }
    const uint turns = low == 0 && (first >> level & 1u) != (first >> (level + 1) & 1u) ? ~0u : 0u;
    EACH_OF_RUN(k) staged[skewed(first) + skewed(k << shift)] = run_words[k] ^ turns;
  }
  barrier();
}

// Has a barrier at each end.
void sort_bitonic() {
  const uint levels = max(log2_up(tile_size), 4u);
  const uint size = 1u << levels;
  barrier();
  [[dont_unroll]] for (uint first = thread * RUN; first < size; first += THREADS * RUN) {
    const uint falls = (first & RUN) != 0 ? ~0u : 0u;
    EACH_OF_RUN(k) run_words[k] = (first + k < tile_size ? staged[skewed(first) + k] : ~0u) ^ falls;
    sort_halves();
    merge_halves();
    EACH_OF_RUN(k) staged[skewed(first) + k] = run_words[k] ^ falls ^ ((first & 2 * RUN) != 0 ? ~0u : 0u);
  }
  barrier();
  [[dont_unroll]] for (uint level = 5; level <= levels; ++level) {
    if (TILE > 4096 && level > 12) merge_bits(12, level, size);
    if (TILE > 256 && level > 8) merge_bits(8, level, size);
    merge_bits(4, level, size);
    merge_bits(0, level, size);
  }
}

// `longest` is the longest stretch that is out of order, if `certain`, and otherwise a guess.
void sort_staged(uint longest, bool certain) {
  if (longest <= SHORT_STRETCH && (sort_stretches(rounds_for(certain ? longest : SHORT_STRETCH)) || certain)) return;
  sort_bitonic();
}

#endif
