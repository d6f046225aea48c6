// Which elements of the scan kernel's tile start a segment.
#ifndef SCORIA_SCAN_HEADS_GLSL
#define SCORIA_SCAN_HEADS_GLSL

#ifndef SEGMENTED

uint packet_heads(uint first, uint length, uint offset) { return 0u; }
uint own_heads(uint first, uint length) { return 0u; }
uint first_stored() { return 0u; }

#else

#include "scoria/detail/algorithm/shaders/runs.glsl"

// How far it is from `index` to the start of a row.
uint gap_to_row(uint index) { return (row_length - index % row_length) % row_length; }

uint row_heads(uint gap) {
  const uint pattern = row_length == 1u ? 15u : 1u | 1u << min(row_length, PACKET);
  return pattern << min(gap, PACKET) & (1u << PACKET) - 1u;
}

// With no division for each packet. Heads past the input's end change no result.
uint own_row_heads(uint first) {
  const uint step = THREADS * PACKET % row_length;
  uint gap = gap_to_row(first + packet_offset(0u));
  uint heads = 0u;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    heads |= row_heads(gap) << i * PACKET;
    gap += (gap < step ? row_length : 0u) - step;
  }
  return heads;
}

// A bit for each head of the packet at `offset` of a tile of `length` elements, at least one.
uint packet_heads(uint first, uint length, uint offset) {
  const uint index = first + min(offset, length - 1u);
  const uint present = (1u << min(length - min(offset, length), PACKET)) - 1u;
  if (CUT == cut_rows) return row_heads(gap_to_row(index)) & present;
  if (CUT == cut_bits) return load_word(cuts, 4u + index / 32u) >> index % 32u & present;
  return run_heads(cuts, index, first + length - 1u, PACKET) & present;
}

// Those of all this thread's packets. The host keeps ITEMS * PACKET to 32.
uint own_heads(uint first, uint length) {
  if (CUT == cut_rows) return own_row_heads(first);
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
