// Combines terms from left to right in one pass over memory, in a whole span, in each long row or, with SEGMENTED, in
// each segment. It stores every prefix, or the total of each run of keys, or that of each tile for a reduction.
#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/shaders/address.glsl"

layout(constant_id = id_output) const uint OUTPUT = output_prefixes;
layout(constant_id = id_cut) const uint CUT = cut_none;
const bool BY_KEY = OUTPUT == output_run_totals;

layout(push_constant) uniform Arguments {
  Address source;
  Address target;
  Address device_count;
  Address board;
  Address totals;  // one element: the total, which may be null, or the number of runs
  Address cuts;    // keys or bits
  Address run_keys;
  Address positions;
  uvec2 initial;  // its bits or its address
  uint capacity;
  uint flags;
  uint row_length;
  uint level;  // of a reduction
  uint arguments[map_argument_words];
};

#include "scoria/detail/algorithm/shaders/scan_tile.glsl"
#include "scoria/shaders/look_back.glsl"

// These two build on both.
#include "scoria/detail/algorithm/shaders/scan_prefixes.glsl"
#ifdef SEGMENTED
#include "scoria/detail/algorithm/shaders/scan_runs.glsl"
#endif

Term load_initial() {
  if (INITIAL == initial_none) return identity();
  if (INITIAL == initial_on_device) return entering(load_result(initial));
  Term term;
  EACH_WORD(WORD(term, k) = initial[k % 2u])
  return entering(from_stored(term));
}

#ifdef SEGMENTED
Sum sum_of_nothing() { return SUM_IDENTITY; }

void finish(Sum total, uint count) {
  if (BY_KEY && THREAD == 0u) store_last_run(total);
}
#else
Sum sum_of_nothing() { return initial_term; }

void finish(Sum total, uint count) {
  if (THREAD == 0u) store_total(total, count);
}

#define load_share(first, length) SUM_IDENTITY
#define stage_runs(first, before, skipped)
#define store_runs(first, length, before, earlier, heads)
#endif

uint terms_of_level() {
  uint count = element_count(device_count, capacity);
  for (uint below = 0u; OUTPUT == output_tile_totals && below < level; ++below) count = divide_up(count, TILE);
  return count;
}

void store_tile_total(uint tile, Sum total) {
  if (THREAD == 0u) store_result(target, tile, term_of(total));
}

void main() {
  const uint count = terms_of_level();
  const uint tiles = tiles_of(count);
  initial_term = load_initial();
  if (count == 0u && group_index() == 0u) {
    finish(sum_of_nothing(), 0u);
    if (OUTPUT == output_tile_totals) store_tile_total(0u, SUM_IDENTITY);
  }
  if (group_index() >= tiles) return;
  const uint tile = take_tile(board);
  const uint first = first_of_tile(tile);
  const uint length = tile_length(tile, count);

  Sum total;
  const Sum before = scan_threads(BY_KEY ? load_share(first, length) : sum_share(first, length), total);
  if (OUTPUT == output_tile_totals) {
    store_tile_total(tile, total);
    return;
  }
  const Address statuses = open_board(board, tile, tiles);
  const bool may_race = (flags & flag_in_place) != 0u && !is_null(board);
  const Address claims = may_race ? statuses_end(statuses, tiles) : Address(0u);
  publish_total(statuses, tile, total);
  if (BY_KEY) stage_runs(first, before, 0u);
  if (!BY_KEY) keep_starts(before);
  const Sum earlier = look_back(statuses, tile - tile_in_row(tile), tile, total, sum_of_nothing(), claims);
  if (tile == tiles - 1u) finish(plus(earlier, total), count);
  if (BY_KEY) store_runs(first, length, before, earlier, total.heads);
  if (!BY_KEY) store_prefixes(first, length, earlier, is_contested(claims, tile));
}
