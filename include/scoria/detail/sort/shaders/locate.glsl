// Where the keys of one bucket are: a run in each tile of its segment. `staged` holds, for each of up to TILE groups of
// consecutive tiles, how many of the bucket's keys come before it.
#ifndef SCORIA_SORT_LOCATE_GLSL
#define SCORIA_SORT_LOCATE_GLSL

#include "scoria/detail/sort/shaders/plan.glsl"
#include "scoria/detail/sort/shaders/tile.glsl"

Words located_table;
uint located_row;
uint located_bucket;
uint located_tiles;
uint group_tiles;
uint groups;

uint start_of_run(uint row, uint bucket) {
  return start_in(table_word(located_table, table_index(row, word_of_start(bucket))), bucket);
}

// The start and the length of the bucket's run. Past the last tile it is empty.
uvec2 run_in(uint tile) {
  const uint row = located_row + min(tile, located_tiles - 1);
  const uint start = start_of_run(row, located_bucket);
  return uvec2(start, start_of_run(row, located_bucket + 1) - start) & (tile < located_tiles ? ~0u : 0u);
}

const uint MEASURED = 8;  // tiles at a time

// Returns how many of the segment's keys lie in lower buckets, and how many in this one. Ends with a barrier.
uvec2 measure_bucket(Words table, uint first_row, uint tiles, uint bucket) {
  located_table = table;
  located_row = first_row;
  located_bucket = bucket;
  located_tiles = tiles;
  const uint group_log = log2_up(divide_up(tiles, TILE));
  group_tiles = 1u << group_log;
  groups = divide_up(tiles, group_tiles);
  [[unroll]] for (uint k = 0; k < ROWS; ++k) staged[skewed_row(thread, k)] = 0;
  barrier();

  uint lower = 0;
  [[dont_unroll]] for (uint first = thread; first < tiles; first += MEASURED * THREADS) {
    uvec2 runs[MEASURED];
    [[unroll]] for (uint k = 0; k < MEASURED; ++k) runs[k] = run_in(first + k * THREADS);
    [[unroll]] for (uint k = 0; k < MEASURED; ++k) {
      atomicAdd(staged[skewed((first + k * THREADS >> group_log) % TILE)], runs[k].y);
      lower += runs[k].x;
    }
  }
  sum_of_earlier_threads(lower);
  lower = sum_of_all_threads;

  uint own = 0;
  [[unroll]] for (uint k = 0; k < ROWS; ++k) own += slots[k] = staged[skewed(thread * ROWS) + k];
  barrier();
  uint before = sum_of_earlier_threads(own);
  [[unroll]] for (uint k = 0; k < ROWS; ++k) {
    staged[skewed(thread * ROWS) + k] = before;
    before += slots[k];
  }
  barrier();
  return uvec2(lower, sum_of_all_threads);
}

// A key of the bucket: it has `skip` of them before it from this tile on.
struct Place {
  uint tile;
  uint skip;
};

// One step of the search for a key's group, by falling powers of two. `place.tile` is a group so far.
void narrow_group(inout Place place, uint step) {
  const uint further = min(place.tile + step, groups - 1);
  place.tile = staged[skewed(further)] <= place.skip ? further : place.tile;
}
#define EACH_SEARCH_STEP(step) [[dont_unroll]] for (uint step = 1u << log2_up(groups) >> 1; step != 0; step /= 2)

void enter_group(inout Place place) {
  place = Place(place.tile * group_tiles, place.skip - staged[skewed(place.tile)]);
}

// Moves on by a tile, unless the key is in its `run`.
void pass_run_by(inout Place place, uint run) {
  place = place.skip >= run ? Place(place.tile + 1, place.skip - run) : place;
}

void pass_tile_by(inout Place place) { pass_run_by(place, run_in(place.tile).y); }

const uint WALKED = 8;  // tiles at a time

Place locate(uint index) {
  Place place = Place(0, index);
  EACH_SEARCH_STEP(step) narrow_group(place, step);
  enter_group(place);
  // Several runs are requested at once, since a large segment has dozens in a group.
  [[dont_unroll]] for (uint first = place.tile; group_tiles > 1 && first == place.tile; first += WALKED) {
    uint runs[WALKED];
    [[unroll]] for (uint k = 0; k < WALKED; ++k) runs[k] = run_in(first + k).y;
    [[unroll]] for (uint k = 0; k < WALKED; ++k) {
      if (place.tile == first + k) pass_run_by(place, runs[k]);
    }
  }
  return place;
}

#endif
