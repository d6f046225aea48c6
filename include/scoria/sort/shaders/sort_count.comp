#version 460
// The portable path, before each pass: counts one place's digits in each tile.
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/data.glsl"
#include "scoria/sort/shaders/plan.glsl"

layout(push_constant) uniform Arguments {
  Sort sort;
  Address plan;
  Address table;  // for each digit, a count for each tile
  uint pass_index;
};

shared uint counts[DIGITS];

void main() {
  const Pass pass = Plan(plan).passes[pass_index];
  const uint count = Plan(plan).count;
  const uint tiles = divide_up(count, TILE);
  const uint tile = group_index();
  if (pass.groups_x == 0 || pass.place == COPY || tile >= tiles) return;
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) counts[digit] = 0;
  barrier();
  const Address keys = key_address(columns(sort, pass.from).keys, tile * TILE);
  for (uint index = THREAD; index < min(count - tile * TILE, TILE); index += THREADS) {
    atomicAdd(counts[digit_at(ordered(sort, load_near(keys, index)), pass.place)], 1);
  }
  barrier();
  for (uint digit = THREAD; digit < DIGITS; digit += THREADS) store_word(table, digit * tiles + tile, counts[digit]);
}
