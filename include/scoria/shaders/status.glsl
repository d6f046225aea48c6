// What a tile tells later tiles. `statuses` start as zeros.
// A sum needs all of its bits, so a status is split over words that each repeat the state in their top two bits. Words
// that agree belong together, so relaxed atomics are enough.
#ifndef SCORIA_STATUS_GLSL
#define SCORIA_STATUS_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require

#include "scoria/shaders/address.glsl"

const uint SILENT = 0u;
const uint OWN_TOTAL = 1u;  // the sum of the tile's terms
const uint INCLUSIVE = 2u;  // the sum of all terms up to the tile's end

const uint PAYLOAD = 0x3FFFFFFFu;

// A `Sum` that is not a uint or a uvec2 comes with these two functions of its own, and with SUM_HAS_WORDS defined.
#if !defined(SUM_HAS_WORDS) && SUM_BITS == 32
uint sum_word(Sum sum, uint k) { return sum; }
void set_sum_word(inout Sum sum, uint k, uint word) { sum = word; }
#elif !defined(SUM_HAS_WORDS)
uint sum_word(Sum sum, uint k) { return sum[k]; }
void set_sum_word(inout Sum sum, uint k, uint word) { sum[k] = word; }
#endif

// The payloads of the sum's words, then their top two bits, fifteen to a word.
const uint SUM_WORDS = SUM_BITS / 32;
const uint STATUS_WORDS = SUM_WORDS + (SUM_WORDS + 14u) / 15u;

layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer Statuses { uint words[]; };

Address statuses_end(Address statuses, uint tiles) { return advance(statuses, tiles, 4u * STATUS_WORDS); }

void write_status(Address statuses, uint tile, uint state, Sum sum) {
  uint words[STATUS_WORDS];
  [[unroll]] for (uint k = SUM_WORDS; k < STATUS_WORDS; ++k) words[k] = 0u;
  [[unroll]] for (uint k = 0u; k < SUM_WORDS; ++k) {
    words[k] = sum_word(sum, k) & PAYLOAD;
    words[SUM_WORDS + k / 15u] |= sum_word(sum, k) >> 30u << k % 15u * 2u;
  }
  [[unroll]] for (uint k = 0u; k < STATUS_WORDS; ++k) {
    atomicStore(Statuses(statuses).words[tile * STATUS_WORDS + k], words[k] | state << 30u, gl_ScopeDevice,
                gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  }
}

// Returns the state. A status that is half written counts as SILENT.
uint read_status(Address statuses, uint tile, out Sum sum) {
  uint words[STATUS_WORDS];
  uint differences = 0u;
  [[unroll]] for (uint k = 0u; k < STATUS_WORDS; ++k) {
    words[k] = atomicLoad(Statuses(statuses).words[tile * STATUS_WORDS + k], gl_ScopeDevice, gl_StorageSemanticsNone,
                          gl_SemanticsRelaxed);
    differences |= words[k] ^ words[0];
  }
  [[unroll]] for (uint k = 0u; k < SUM_WORDS; ++k) {
    set_sum_word(sum, k, words[k] & PAYLOAD | words[SUM_WORDS + k / 15u] >> k % 15u * 2u << 30u);
  }
  return differences >> 30u == 0u ? words[0] >> 30u : SILENT;
}

#endif
