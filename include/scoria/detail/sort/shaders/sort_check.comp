#version 460
// Empties the lists and the tally, and finds out whether the keys are in order already. A segmented sort gives it the
// offsets instead. A workgroup stops at the first pair that is not, so on most inputs it reads almost nothing.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Plan plan;
};

uint count;
shared uint failed_round;

// Without a short circuit, which would make each load wait for the one before.
bool is_in_order(uint first, const uint rows) {
  bool in_order = true;
  const Address tile = key_address(sort.source.keys, first);
  [[unroll]] for (uint row = 0; row < rows; ++row) {
    const uint index = min(THREAD + row * THREADS, count - first - 2);
    const Key next = ordered(sort, load_near(tile, index + 1));
    in_order = all(bvec2(in_order, !is_less(next, ordered(sort, load_near(tile, index)))));
  }
  return in_order;
}

// All threads call it, in rising rounds.
bool all_agree(bool yes, uint round) {
  if (!yes) atomicMin(failed_round, round);
  barrier();
  return failed_round > round;
}

void main() {
  if (group_index() == 0) {
    for (uint list = THREAD; list < most_lists; list += THREADS) Words4(plan.base).at[list] = uvec4(0, 0, 1, 0);
    for (uint at = tally_at + THREAD; at < segments_at; at += THREADS) Words4(plan.base).at[at] = uvec4(0);
  }
  if (THREAD == 0) failed_round = ~0u;
  barrier();
  count = element_count(sort.count, sort.capacity);
  const uint tiles = divide_up(max(count, 1u) - 1, TILE);
  uint tile = group_index();
  bool in_order = tile >= tiles || all_agree(is_in_order(tile * TILE, 1), 0);
  [[dont_unroll]] for (; in_order && tile < tiles; tile += group_count()) {
    in_order = all_agree(is_in_order(tile * TILE, ROWS), tile + 1);
  }
  if (THREAD == 0) verdicts_of(plan).at[group_index()] = uint(!in_order);
}
