#version 460
// The portable path, after sort_count.comp: each workgroup turns one digit's counts into the sums before each tile.
#extension GL_GOOGLE_include_directive : require

#define NO_SUBGROUPS
#include "scoria/sort/shaders/plan.glsl"
#include "scoria/sort/shaders/workgroup.glsl"

layout(push_constant) uniform Arguments {
  Address plan;
  Address table;
  uint pass_index;
};

void main() {
  begin_workgroup();
  const Pass pass = Plan(plan).passes[pass_index];
  if (pass.groups_x == 0 || pass.place == COPY) return;
  const uint tiles = divide_up(Plan(plan).count, TILE);
  Words counts = Words(advance(table, group_index() * tiles, 4));
  const uint first = thread * divide_up(tiles, THREADS);
  const uint last = min(first + divide_up(tiles, THREADS), tiles);
  uint sum = 0;
  for (uint tile = first; tile < last; ++tile) sum += counts.at[tile];
  sum = sum_of_earlier_threads(sum);
  for (uint tile = first; tile < last; ++tile) {
    const uint count = counts.at[tile];
    counts.at[tile] = sum;
    sum += count;
  }
}
