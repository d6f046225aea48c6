// Sorts the words in `staged` if they are in order but for short stretches.
//
// Each thread sorts a run of words in its registers, with Batcher's odd-even network. Further rounds merge the two
// halves of runs that lie half a run from those before, which is an odd-even transposition sort of the halves.
#ifndef SCORIA_SORT_NETWORK_GLSL
#define SCORIA_SORT_NETWORK_GLSL

#include "scoria/sort/shaders/tile.glsl"

const uint RUN = 16;
const uint HALF_RUN = RUN / 2;

// Where a slot is in `staged`: threads that each walk a run then use different banks.
uint skewed(uint slot) { return slot + slot / 32; }
uint skewed_index_of(uint row) {
  return LANES % 32 == 0 ? skewed(first_index) + skewed(row * LANES) : skewed(index_of(row));
}

// As many as there are half runs that a stretch of this length can touch, and at least two.
uint network_rounds(uint stretch) { return max((stretch + 2 * HALF_RUN - 2) / HALF_RUN, 2u); }

uint run_words[RUN];

// One step of merging sorted blocks of `block` words in pairs.
void exchange(const uint block, const uint distance) {
  [[unroll]] for (uint low = 0; low < RUN; ++low) {
    const uint high = (low + distance) % RUN;
    if (low < high && low / (2 * block) == high / (2 * block) && ((low & distance) == 0) == (distance == block)) {
      const uint smaller = min(run_words[low], run_words[high]);
      run_words[high] = max(run_words[low], run_words[high]);
      run_words[low] = smaller;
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

void sort_run(uint first, bool halves_are_sorted) {
  const uvec2 halves = uvec2(skewed(first), skewed(first + HALF_RUN));
  if (halves_are_sorted && staged[halves.x + HALF_RUN - 1] <= staged[halves.y]) return;
  [[unroll]] for (uint k = 0; k < RUN; ++k) run_words[k] = staged[halves[k / HALF_RUN] + k % HALF_RUN];
  if (!halves_are_sorted) sort_halves();
  merge_halves();
  [[unroll]] for (uint k = 0; k < RUN; ++k) staged[halves[k / HALF_RUN] + k % HALF_RUN] = run_words[k];
}

// Of `tile_size` words, with room for a run after them. No stretch is longer than `longest`. Has a barrier at each end.
void sort_nearly_sorted(uint longest) {
  if (thread < RUN) staged[skewed(tile_size + thread)] = ~0u;
  barrier();
  [[dont_unroll]] for (uint round = 0; round < network_rounds(longest); ++round) {
    [[dont_unroll]] for (uint first = thread * RUN + round % 2 * HALF_RUN; first < tile_size; first += THREADS * RUN) {
      sort_run(first, round != 0);
    }
    barrier();
  }
}

#endif
