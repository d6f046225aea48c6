// Which elements of the scan kernel's tile start a segment.
#ifndef SCORIA_SCAN_HEADS_GLSL
#define SCORIA_SCAN_HEADS_GLSL

#ifndef SEGMENTED

uint packet_heads(uint first, uint length, uint offset) { return 0u; }
uint own_heads(uint first, uint length) { return 0u; }
uint first_stored() { return 0u; }

#else

#include "scoria/detail/algorithm/shaders/runs.glsl"

layout(constant_id = id_cut) const uint CUT = cut_rows;

uint row_heads(uint index) {
  uint column = index % row_length;
  uint heads = 0u;
  [[unroll]] for (uint j = 0u; j < PACKET; ++j) {
    heads |= column == 0u ? 1u << j : 0u;
    column = column + 1u == row_length ? 0u : column + 1u;
  }
  return heads;
}

// A bit for each head of the packet at `offset` of a tile of `length` elements, at least one.
uint packet_heads(uint first, uint length, uint offset) {
  const uint index = first + min(offset, length - 1u);
  const uint present = (1u << min(length - min(offset, length), PACKET)) - 1u;
  if (CUT == cut_rows) return row_heads(index) & present;
  if (CUT == cut_bits) return load_word(cuts, 4u + index / 32u) >> index % 32u & present;
  return run_heads(cuts, index, first + length - 1u, PACKET) & present;
}

// Those of all this thread's packets. The host keeps ITEMS * PACKET to 32.
uint own_heads(uint first, uint length) {
  uint heads = 0u;
  if (CUT == cut_keys && PACKET == 4u && length == TILE && has_key_quads(cuts)) {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) heads |= quad_heads(cuts, first + packet_offset(i)) << i * PACKET;
  } else {
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) heads |= packet_heads(first, length, packet_offset(i)) << i * PACKET;
  }
  return heads;
}

// Elements before the first offset are in no segment.
uint first_stored() { return CUT == cut_bits ? load_word(cuts, 0u) : 0u; }

#endif
#endif
