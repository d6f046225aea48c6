// How a tile learns the number of keys with each digit in the tiles before it, within one dispatch (Merrill and
// Garland's decoupled look-back). Vulkan promises no progress between workgroups, so a tile that keeps us waiting is
// counted here instead (Smith, Levien and Owens's decoupled fallback).
#ifndef SCORIA_SORT_LOOK_BACK_GLSL
#define SCORIA_SORT_LOOK_BACK_GLSL

#extension GL_KHR_memory_scope_semantics : require

#include "scoria/sort/shaders/rank.glsl"

layout(constant_id = 9) const uint LOOK_AHEAD = 4;  // tiles read at a time
layout(constant_id = 10) const uint PATIENCE = 64;  // fruitless reads before a tile counts as late
// For tests of the fallback. Not 0: every tile with this period publishes nothing.
layout(constant_id = 11) const uint FAULT_SILENT_TILES = 0;

// A word holds a count and, in its top two bits, what it counts. Every word ends a pass as a total, so with two codes
// for totals, taken in turn, the words need no clearing between passes.
const uint COUNT_BITS = 0x3FFFFFFFu;
const uint OWN_KEYS = 1u << 30;
uint total_code(uint turn) { return (2u + turn % 2) << 30; }

uint bases[OWN_DIGITS];  // what a digit's offset is without the earlier tiles
shared uint late_tile;  // its index plus one; 0 before the look-back
const uint RECOUNTS = DIGITS;  // where in `counters`

void publish(Address words, uint tile, uint digit, uint word) {
  if (FAULT_SILENT_TILES != 0 && tile % max(FAULT_SILENT_TILES, 1u) == 0) return;
  atomicStore(Words(advance(words, tile, 4 * DIGITS)).at[digit], word, gl_ScopeDevice, 0, 0);
}

// Adds the tiles before `tiles_left` to `sum`, latest first, until none is left or one is late.
void walk_back(Address words, uint total, uint digit, inout uint tiles_left, inout uint sum) {
  uint waits = 0;
  [[dont_unroll]] while (tiles_left != 0 && waits <= PATIENCE) {
    uint read[LOOK_AHEAD];
    [[unroll]] for (uint k = 0; k < LOOK_AHEAD; ++k) {
      const uint tile = max(tiles_left, k + 1) - (k + 1);
      read[k] = atomicLoad(Words(words).at[tile * DIGITS + digit], gl_ScopeDevice, 0, 0);
    }
    bool walking = true;
    [[unroll]] for (uint k = 0; k < LOOK_AHEAD; ++k) {
      const uint code = read[k] & ~COUNT_BITS;
      walking = walking && tiles_left != 0 && (code == total || code == OWN_KEYS);
      if (walking) {
        sum += read[k] & COUNT_BITS;
        tiles_left = code == total ? 0 : tiles_left - 1;
      }
      if (k == 0 && !walking) ++waits;
    }
  }
}

// Only the last tile is partial, and nobody looks back at that.
void recount(Address all_keys, uint tile) {
  EACH_OWN_DIGIT(k) counters[RECOUNTS + own_digit(k)] = 0;
  barrier();
  if (thread == 0) late_tile = 0;
  const Address tile_keys = key_address(all_keys, tile * TILE);
  [[dont_unroll]] for (uint index = thread; index < TILE; index += THREADS) {
    atomicAdd(counters[RECOUNTS + digit_of(load_near(tile_keys, index))], 1);
  }
  barrier();
}

// Leaves each digit's offset in the first DIGITS counters. Ends with a barrier.
void look_back(Address words, uint turn, uint tile, Address all_keys) {
  uint earlier_counts[OWN_DIGITS];
  uint tiles_left[OWN_DIGITS];
  bool published[OWN_DIGITS];
  EACH_OWN_DIGIT(k) {
    tiles_left[k] = tile;
    earlier_counts[k] = 0;
    published[k] = false;
  }
  [[dont_unroll]] for (;;) {
    EACH_OWN_DIGIT(k) if (!published[k]) {
      walk_back(words, total_code(turn), own_digit(k), tiles_left[k], earlier_counts[k]);
      published[k] = tiles_left[k] == 0;
      if (published[k]) {
        publish(words, tile, own_digit(k), total_code(turn) | (earlier_counts[k] + digit_counts[k]));
        counters[own_digit(k)] = bases[k] + earlier_counts[k];
      } else {
        atomicMax(late_tile, tiles_left[k]);
      }
    }
    barrier();
    const uint late = late_tile;
    if (late == 0) return;
    recount(all_keys, late - 1);
    EACH_OWN_DIGIT(k) if (tiles_left[k] == late) {
      earlier_counts[k] += counters[RECOUNTS + own_digit(k)];
      --tiles_left[k];
    }
  }
}

#endif
