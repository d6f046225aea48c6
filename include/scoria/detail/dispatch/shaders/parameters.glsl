// The arguments of a user's function for one element, side by side in a row of ROW_WORDS words.
//
// The generated code defines PARAMETERS(X) as X(number, bytes, slot, place, is_read, is_written) for each parameter:
// its address or value is at `arguments[slot]`, and its words are at `row[place]`. The including shader declares
// `arguments`.
#ifndef SCORIA_PARAMETERS_GLSL
#define SCORIA_PARAMETERS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "scoria/detail/dispatch/shaders/snippet_constants.glsl"
#include "scoria/detail/dispatch/shaders/units.glsl"

layout(constant_id = id_pushed) const uint PUSHED = 0u;
layout(constant_id = id_broadcast) const uint BROADCAST = 0u;

#define Row uint[ROW_WORDS]

Address span_of(uint slot) { return Address(arguments[slot], arguments[slot + 1u]); }

// Whether each element has an argument of its own.
bool is_stepped(uint number) { return ((PUSHED | BROADCAST) >> number & 1u) == 0u; }

// Vectors move with one instruction where their span's start allows it.
uint widest_unit(uint bytes) { return min(bytes & -bytes, 16u); }

void load_units(inout Row row, Address at, uint bytes, uint unit, uint place) {
  [[unroll]] for (uint done = 0u; done < bytes; done += unit) {
    const uvec4 bits = load_unit(add64(at, uvec2(done, 0u)), unit);
    [[unroll]] for (uint k = 0u; 4u * k < unit; ++k) row[place + done / 4u + k] = bits[k];
  }
}

void store_units(Row row, Address at, uint bytes, uint unit, uint place) {
  [[unroll]] for (uint done = 0u; done < bytes; done += unit) {
    uvec4 bits = uvec4(0u);
    [[unroll]] for (uint k = 0u; 4u * k < unit; ++k) bits[k] = row[place + done / 4u + k];
    store_unit(add64(at, uvec2(done, 0u)), unit, bits);
  }
}

void load_parameter(inout Row row, uint index, uint number, uint bytes, uint slot, uint place) {
  if ((PUSHED >> number & 1u) != 0u) {
    [[unroll]] for (uint k = 0u; 4u * k < bytes; ++k) row[place + k] = arguments[slot + k];
    return;
  }
  const Address at = advance(span_of(slot), (BROADCAST >> number & 1u) != 0u ? 0u : index, bytes);
  if (widest_unit(bytes) <= 4u || is_aligned(span_of(slot), widest_unit(bytes))) {
    load_units(row, at, bytes, widest_unit(bytes), place);
  } else {
    load_units(row, at, bytes, 4u, place);
  }
}

void store_parameter(Row row, uint index, uint bytes, uint slot, uint place) {
  const Address at = advance(span_of(slot), index, bytes);
  if (widest_unit(bytes) <= 4u || is_aligned(span_of(slot), widest_unit(bytes))) {
    store_units(row, at, bytes, widest_unit(bytes), place);
  } else {
    store_units(row, at, bytes, 4u, place);
  }
}

#define LOAD_PARAMETER(number, bytes, slot, place, is_read, is_written) \
  if (is_read) load_parameter(row, index, number, bytes, slot, place);
#define STORE_PARAMETER(number, bytes, slot, place, is_read, is_written) \
  if (is_written) store_parameter(row, index, bytes, slot, place);

Row empty_row() {
  Row row;
  [[unroll]] for (uint k = 0u; k < ROW_WORDS; ++k) row[k] = 0u;
  return row;
}

Row load_row(uint index) {
  Row row = empty_row();
  PARAMETERS(LOAD_PARAMETER)
  return row;
}

void store_row(uint index, Row row) { PARAMETERS(STORE_PARAMETER) }

#endif
