// How a tile learns, within one dispatch, the number of keys with each digit in the tiles before it.
//
// Every tile publishes its counts, and adds them to those of its band of 16 tiles. A workgroup takes tiles in rising
// order and remembers the sum of the bands that it has passed, so it needs only the bands since then and the earlier
// tiles of its own. Unlike in Merrill and Garland's decoupled look-back, none of those waits for a look-back itself,
// and they can all be read at once.
//
// Vulkan promises no progress between workgroups, so a tile that keeps us waiting is counted here instead (Smith,
// Levien and Owens's decoupled fallback).
#ifndef SCORIA_SORT_LOOK_BACK_GLSL
#define SCORIA_SORT_LOOK_BACK_GLSL

#extension GL_KHR_memory_scope_semantics : require

#include "scoria/detail/sort/shaders/rank.glsl"
#include "scoria/detail/sort/shaders/tally.glsl"

layout(constant_id = look_ahead_id) const uint LOOK_AHEAD = 4;  // bands read at a time
layout(constant_id = patience_id) const uint PATIENCE = 64;  // fruitless reads before the fallback
// For tests of the fallback. Not 0: every tile with this period publishes nothing.
layout(constant_id = fault_silent_tiles_id) const uint FAULT_SILENT_TILES = 0;

// Above its count a word has a tally: of a band's tiles so far, or of the sweeps that have written a tile's word. So
// one sum of many words shows whether all were ready, and the tiles' words need no clearing between sweeps.
const uint TALLY = 1u << 24;

// The includer defines it.
uint digit_in_memory(Key key);

Address look_back_table;
uint turn;  // of this sweep

shared uint offsets[BUCKETS];  // for each digit, what to add to a key's slot in the tile to get its index in the output
shared uint doubted;          // the latest `question` to which a thread said no
uint question;

uint known_bands;
uint known_counts[OWN_BUCKETS];  // of all digits below, and of this one in the known bands
uint band_words[OWN_BUCKETS][LOOK_AHEAD];
uint tile_words[OWN_BUCKETS][band_tiles - 1];

// A band's rows are its tiles' and two of its own, which sweeps take in turn.
Words band_at(uint band, uint k) {
  return Words(advance(look_back_table, band * band_rows * BUCKETS + own_bucket(k), 4));
}
uint band_row(uint sweep_turn) { return band_tiles + sweep_turn % 2; }
uint read_row(Words band, uint row) { return atomicLoad(band.at[row * BUCKETS], gl_ScopeDevice, 0, 0); }

// `bucket_counts` has the counts of all tiles, and `start` those of the earlier threads. A barrier must follow.
void begin_look_back(Address table, uint sweep_turn, uint start) {
  EACH_OWN_BUCKET(k) {
    known_counts[k] = start;
    start += bucket_counts[k];
    offsets[own_bucket(k)] = start;
  }
  look_back_table = table;
  turn = sweep_turn;
  known_bands = 0;
  question = 0;
  if (thread == 0) doubted = 0;
}

void publish(uint tile) {
  const bool silent = FAULT_SILENT_TILES != 0 && tile % max(FAULT_SILENT_TILES, 1u) == 0;
  EACH_OWN_BUCKET(k) {
    Words band = band_at(tile / band_tiles, k);
    if (tile % band_tiles == 0) band.at[band_row(turn + 1) * BUCKETS] = 0;
    if (silent) continue;
    atomicStore(band.at[tile % band_tiles * BUCKETS], (turn + 1) * TALLY + bucket_counts[k], gl_ScopeDevice, 0, 0);
    atomicAdd(band.at[band_row(turn) * BUCKETS], TALLY + bucket_counts[k]);
  }
}

void read_bands(uint k, uint first, uint end) {
  Words row = Words(advance(Address(band_at(first, k)), band_row(turn), 4 * BUCKETS));
  [[unroll]] for (uint i = 0; i < LOOK_AHEAD; ++i) {
    band_words[k][i] = i < end - first ? read_row(row, i * band_rows) : 0u;
  }
}

void read_tiles(uint k, uint tile) {
  Words band = band_at(tile / band_tiles, k);
  [[unroll]] for (uint i = 0; i < band_tiles - 1; ++i) {
    tile_words[k][i] = i < tile % band_tiles ? read_row(band, i) : 0u;
  }
}

// The counts of the bands after the known ones, and of the earlier tiles of this one. False if late.
bool gather(uint k, uint tile, out uint in_bands, out uint in_tiles) {
  in_bands = 0;
  uint first = known_bands;
  read_bands(k, first, tile / band_tiles);
  read_tiles(k, tile);
  [[dont_unroll]] for (uint waits = 0; waits <= PATIENCE;) {
    uint sum = 0;
    [[unroll]] for (uint i = 0; i < LOOK_AHEAD; ++i) sum += band_words[k][i];
    in_tiles = 0;
    [[unroll]] for (uint i = 0; i < band_tiles - 1; ++i) in_tiles += tile_words[k][i];
    const uint bands = min(tile / band_tiles - first, LOOK_AHEAD);
    const bool bands_ready = sum / TALLY == bands * band_tiles;
    const bool tiles_ready = in_tiles / TALLY == tile % band_tiles * (turn + 1);
    in_bands += bands_ready ? sum % TALLY : 0u;
    in_tiles %= TALLY;
    first += bands_ready ? bands : 0u;
    if (first == tile / band_tiles && tiles_ready) return true;
    waits += uint(!bands_ready || first == tile / band_tiles);
    read_bands(k, first, tile / band_tiles);
    if (!tiles_ready) read_tiles(k, tile);
  }
  return false;
}

// All threads call it. It is a barrier.
bool all_agree(bool yes) {
  ++question;
  if (!yes) atomicMax(doubted, question);
  barrier();
  return doubted < question;
}

// Only the last tile is partial, and nobody looks back at that. Leaves the counts in `offsets`.
void recount(Address all_keys, uint tile) {
  EACH_OWN_BUCKET(k) offsets[own_bucket(k)] = 0;
  barrier();
  const Address tile_keys = key_address(all_keys, tile * TILE);
  [[dont_unroll]] for (uint index = thread; index < TILE; index += THREADS) {
    atomicAdd(offsets[digit_in_memory(load_near(tile_keys, index))], 1);
  }
  barrier();
}

// The fallback, which waits for nobody: adds each band that is complete, else its tiles, and recounts the missing.
void count_without_waiting(Address all_keys, uint tile) {
  uint sums[OWN_BUCKETS];
  EACH_OWN_BUCKET(k) sums[k] = known_counts[k];
  bool try_band = true;
  [[dont_unroll]] for (uint next = known_bands * band_tiles; next < tile;) {
    try_band = try_band && next + band_tiles <= tile;
    uint words[OWN_BUCKETS];
    bool ready = true;
    EACH_OWN_BUCKET(k) {
      words[k] = read_row(band_at(next / band_tiles, k), try_band ? band_row(turn) : next % band_tiles);
      ready = ready && words[k] / TALLY == (try_band ? band_tiles : turn + 1);
    }
    barrier();  // All have read the last answer.
    ready = all_agree(ready);
    if (!ready && try_band) {
      try_band = false;
      continue;
    }
    if (!ready) recount(all_keys, next);
    EACH_OWN_BUCKET(k) sums[k] += ready ? words[k] % TALLY : offsets[own_bucket(k)];
    next += try_band ? band_tiles : 1;
    try_band = next % band_tiles == 0;
    if (try_band) EACH_OWN_BUCKET(k) known_counts[k] = sums[k];
  }
  EACH_OWN_BUCKET(k) offsets[own_bucket(k)] = sums[k] - bucket_start(k);
  barrier();
}

// For the last tile, whose keys come last among those of their digit, so that it needs no look-back. `offsets` still
// has the end of each digit in the output. Ends with a barrier.
void count_from_end() {
  EACH_OWN_BUCKET(k) offsets[own_bucket(k)] -= min(bucket_ends[k], tile_size);
  barrier();
}

// Fills `offsets`. Ends with a barrier.
void look_back(Address all_keys, uint tile) {
  uint in_bands[OWN_BUCKETS];
  bool in_time = true;
  EACH_OWN_BUCKET(k) {
    uint in_tiles;
    in_time = gather(k, tile, in_bands[k], in_tiles) && in_time;
    offsets[own_bucket(k)] = known_counts[k] + in_bands[k] + in_tiles - bucket_start(k);
  }
  if (all_agree(in_time)) {
    EACH_OWN_BUCKET(k) known_counts[k] += in_bands[k];
  } else {
    count_without_waiting(all_keys, tile);
  }
  known_bands = tile / band_tiles;
}

#endif
