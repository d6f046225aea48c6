// All that the host and the sort's kernels must agree on. It is GLSL and C++ at once: layout.hpp includes it.
#ifndef SCORIA_SORT_LAYOUT_GLSL
#define SCORIA_SORT_LAYOUT_GLSL

#ifndef __cplusplus
#define SCORIA_DETAIL_CONSTANT const
#define SCORIA_DETAIL_FUNCTION
#endif

// Specialisation constants. The threads of a workgroup have the id 0 in every dispatcher.

SCORIA_DETAIL_CONSTANT uint rows_id = 1;
SCORIA_DETAIL_CONSTANT uint key_bytes_id = 2;
SCORIA_DETAIL_CONSTANT uint key_is_float_id = 3;
SCORIA_DETAIL_CONSTANT uint value_words_id = 4;
SCORIA_DETAIL_CONSTANT uint lanes_id = 5;
SCORIA_DETAIL_CONSTANT uint verify_subgroups_id = 6;
SCORIA_DETAIL_CONSTANT uint staged_words_id = 7;
SCORIA_DETAIL_CONSTANT uint trusts_atomics_id = 8;
SCORIA_DETAIL_CONSTANT uint fault_lane_order_id = 9;
SCORIA_DETAIL_CONSTANT uint work_id = 10;
SCORIA_DETAIL_CONSTANT uint fault_blind_sample_id = 11;
SCORIA_DETAIL_CONSTANT uint reach_id = 12;
SCORIA_DETAIL_CONSTANT uint look_ahead_id = 13;
SCORIA_DETAIL_CONSTANT uint patience_id = 14;
SCORIA_DETAIL_CONSTANT uint fault_silent_tiles_id = 15;
SCORIA_DETAIL_CONSTANT uint needs_tickets_id = 16;
SCORIA_DETAIL_CONSTANT uint histogram_copies_id = 17;
SCORIA_DETAIL_CONSTANT uint taper_id = 18;
SCORIA_DETAIL_CONSTANT uint lanes_in_step_id = 19;

// The sizes that a set of kernels is for. Each takes more instructions than the one before.

SCORIA_DETAIL_CONSTANT uint reach_near = 0;  // keys, and values of one word, within 2 GiB of their start
SCORIA_DETAIL_CONSTANT uint reach_far = 1;   // fewer than 2^31 keys, and a plan of up to 2 GiB
SCORIA_DETAIL_CONSTANT uint reach_huge = 2;  // any count, and a plan of up to 16 GiB

// What sort_finish.comp works on. Only the last two need lists.

SCORIA_DETAIL_CONSTANT uint work_runs = 0;     // runs of the whole input, to be merged
SCORIA_DETAIL_CONSTANT uint work_rows = 1;     // as many rows as fit a tile
SCORIA_DETAIL_CONSTANT uint work_pieces = 2;   // segments, in pieces if need be
SCORIA_DETAIL_CONSTANT uint work_small = 3;    // the jobs of `small_list`
SCORIA_DETAIL_CONSTANT uint work_windows = 4;  // the jobs after the last pass

SCORIA_DETAIL_CONSTANT uint merge_ways_log = 3;
SCORIA_DETAIL_CONSTANT uint radix = 256;  // the digits of a sweep, and the most buckets of a pass
// The look-back's table has `band_rows` rows of `radix` words for every `band_tiles` tiles.
SCORIA_DETAIL_CONSTANT uint band_tiles = 16;
SCORIA_DETAIL_CONSTANT uint band_rows = band_tiles + 2;

// Lists that kernels leave for each other

SCORIA_DETAIL_CONSTANT uint small_list = 0;
SCORIA_DETAIL_CONSTANT uint oversize_list = 1;
SCORIA_DETAIL_CONSTANT uint bare_list = 2;
// The segments that wait to be split for a pass, and that pass's jobs. After the last pass come the segments that it
// has partitioned, and the jobs of the finish.
SCORIA_DETAIL_FUNCTION uint segment_list(uint pass) { return 4 + 2 * pass; }
SCORIA_DETAIL_FUNCTION uint job_list(uint pass) { return 5 + 2 * pass; }
SCORIA_DETAIL_CONSTANT uint most_lists = 64;
SCORIA_DETAIL_CONSTANT uint grid_row_groups = 32768;  // in a list's indirect dispatch

// How many workgroups take a list of jobs in batches. So that all end together, the last `taper` of them take one job
// each, those before two, and so on up to `batch`. `taper` is even.
SCORIA_DETAIL_FUNCTION uint batch_groups(uint jobs, uint batch, uint taper) {
  return (jobs + batch - 1) / batch + taper / 2 * (batch - 1);
}

// The plan's memory, in units. It starts with a unit for each list's head, the verdicts of sort_check.comp, the tally
// and the segments.

SCORIA_DETAIL_CONSTANT uint unit_bytes = 16;
SCORIA_DETAIL_CONSTANT uint most_verdicts = 4096;
SCORIA_DETAIL_CONSTANT uint verdicts_at = most_lists;
SCORIA_DETAIL_CONSTANT uint tally_at = verdicts_at + most_verdicts / 4;
SCORIA_DETAIL_CONSTANT uint segments_at = tally_at + 4 + radix;
SCORIA_DETAIL_CONSTANT uint segment_bytes = 64;
SCORIA_DETAIL_CONSTANT uint job_bytes = 32;
SCORIA_DETAIL_CONSTANT uint table_row_bytes = 2 * radix;

// For `work_pieces`, `base` leads to the posts, `pass_tile` is their stride, `segment_room` the number of segments, and
// `jobs` either that or 0. See piece_jobs.glsl.
struct Plan {
#ifndef __cplusplus
  Address base;  // The host passes it as an argument of its own, which declares the access.
#endif
  uint segment_room;  // for each pass
  uint jobs;
  uint job_room;  // for each pass; the finish's jobs follow the last pass's
  uint tables;
  uint splitters;
  uint passes;
  uint pass_tile;
  uint batch;  // how many jobs a workgroup of a pass takes; in a sweep, the most tiles
};

// The work of one workgroup: `size` keys that go to `begin`. If `tiles` is 0 they are there already, in the place that
// `flags` names, and their segment starts at `origin`. Otherwise they are the runs of some buckets in consecutive tiles
// of the pass before, less the first `skip` keys; the first of those tiles is at `origin`.
struct Job {
  uint begin;
  uint size;
  uint origin;
  uint first_row;
  uint tiles;
  uint skip;
  uint flags;
  uint segment;  // its Segment's index among all
};

SCORIA_DETAIL_CONSTANT uint place_flags = 3;
SCORIA_DETAIL_CONSTANT uint in_order_flag = 4;  // Taken bucket by bucket the keys are sorted, so they only move.
SCORIA_DETAIL_CONSTANT uint packed_flag = 8;    // Several short segments: `tiles` of them from `segment` on.

// What passes can do before a finish whose tile has `tile` keys

SCORIA_DETAIL_FUNCTION uint most_buckets(uint tile) { return tile / 16 < radix ? tile / 16 : radix; }
// A segment has at most one bucket that is a segment in turn, and one splitter, for every so many keys.
SCORIA_DETAIL_FUNCTION uint keys_for_segment(uint tile) { return most_buckets(tile) * tile / 32; }
SCORIA_DETAIL_FUNCTION uint keys_for_splitter(uint tile) { return tile / 16; }
SCORIA_DETAIL_FUNCTION uint bucket_keys(uint tile) { return tile / 4; }  // what the last pass aims at

// The mean bucket must leave room for a sample's errors, which add up from pass to pass.
SCORIA_DETAIL_FUNCTION uint passes_for(uint tile, uint keys) {
  if (keys <= tile) return 0u;
  const uint buckets = most_buckets(tile);
  if (keys <= buckets * tile / 32 * (tile / buckets >= 32 ? 18u : 13u)) return 1u;
  uint passes = 2;
  for (uint left = (keys - 1) / (buckets * buckets * bucket_keys(tile)); left != 0; left /= buckets) ++passes;
  return passes;
}

#endif
